import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { readManifest, REPO_ROOT } from '@dsh-confer/testkit/host'
import { execa } from 'execa'
import { expect, onTestFinished, test } from 'vitest'

const PLUGIN = 'packages/swarm'
const META = 'packages/all'
const BUILD_SETUP = ['turbo.json', 'tsup.base.ts', 'scripts/build', `${META}/turbo.json`, `${META}/tsup.config.ts`]

function manifestOf(folder, devDependencies) {
  return JSON.stringify({ ...readManifest(join(REPO_ROOT, folder)), devDependencies })
}

/** A workspace that builds as this one does, with one tiny plugin that has a chunk in use and one unused. */
function createWorkspace() {
  const root = tempDir()
  onTestFinished(() => removeDir(root))
  function write(path, text) {
    mkdirSync(dirname(join(root, path)), { recursive: true })
    writeFileSync(join(root, path), text)
  }
  for (const path of [...BUILD_SETUP, `${PLUGIN}/locale`, `${PLUGIN}/icon.svg`]) {
    cpSync(join(REPO_ROOT, path), join(root, path), { recursive: true })
  }
  symlinkSync(join(REPO_ROOT, 'node_modules'), join(root, 'node_modules'), 'junction')
  write('pnpm-workspace.yaml', 'packages: [packages/*]\nverifyDepsBeforeRun: false')
  write('package.json', manifestOf('.', {}))
  write(`${META}/package.json`, manifestOf(META, { '@dsh-confer/swarm': 'workspace:*' }))
  write(`${META}/src/index.ts`, 'export const name = "all"')
  write(`${PLUGIN}/package.json`, manifestOf(PLUGIN, {}))
  write(`${PLUGIN}/tsup.config.ts`, `import { pluginBuild } from '../../tsup.base.ts'\nexport default pluginBuild('x')`)
  write(`${PLUGIN}/src/index.ts`, `export { load } from './loaders.ts'`)
  write(`${PLUGIN}/src/loaders.ts`, `export const load = () => import('./lazy.ts'), idle = () => import('./unused.ts')`)
  write(`${PLUGIN}/src/unused.ts`, `export const version = 'unused'`)
  write(`${PLUGIN}/src/client/index.tsx`, 'export const inject = []')
  write(`${PLUGIN}/src/client/tsconfig.json`, '{}')
  write('shared/ui/src/history/main.tsx', 'export const page = 1')

  return {
    async build(version, folder, ...command) {
      write(`${PLUGIN}/src/lazy.ts`, `export const version = '${version}'`)
      const [file, ...args] = command
      const env = { TURBO_TELEMETRY_DISABLED: '1' }
      return (await execa(file, args, { cwd: join(root, folder), preferLocal: true, env })).stdout
    },
    /** The version in each chunk of a `lib/` that also has its client. */
    chunksIn(lib) {
      const files = readdirSync(join(root, lib))
      expect(files).toEqual(expect.arrayContaining(['index.js', 'client.js', 'client.LICENSES.txt']))
      const chunks = files.filter((file) => /-\w{8}\.js$/.test(file))
      return chunks.map((file) => /version = "(\w+)"/.exec(readFileSync(join(root, lib, file), 'utf8'))[1])
    },
  }
}

test('lib holds only the chunks in use, after a rebuild and after a restore from the cache', async () => {
  const { build, chunksIn } = createWorkspace()
  const [own, carried] = [`${PLUGIN}/lib`, `${META}/lib/plugins/swarm/lib`]

  await build('first', '.', 'turbo', 'run', 'build')
  await build('second', PLUGIN, 'tsup')
  await build('second', META, 'tsup')
  expect([chunksIn(own), chunksIn(carried)]).toEqual([['second'], ['second']])

  expect(await build('first', '.', 'turbo', 'run', 'build')).toContain('2 cached')
  expect([chunksIn(own), chunksIn(carried)]).toEqual([['first'], ['first']])
})
