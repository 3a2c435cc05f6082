import { appendFileSync, globSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { Host } from '@dsh-confer/testkit/e2e'
import { REPO_ROOT } from '@dsh-confer/testkit/host'
import { execa, execaNode } from 'execa'
import { expect, test } from 'vitest'
import { ALL, bundlesIn, expectOneCorrection, quietDump, SINGLE } from './installed.ts'

/** The PATH that `npm run` gives a user whose own Node is too old for pnpm. */
function pathWithOldNode(folder) {
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'node'), '#!/bin/sh\necho "This Node is too old." >&2\nexit 1\n', { mode: 0o755 })
  const folders = process.env.PATH.split(delimiter)
  const isPackageBin = (each) => each.includes('node_modules')
  return [...folders.filter(isPackageBin), folder, ...folders.filter((each) => !isPackageBin(each))].join(delimiter)
}

async function installPlugins(host, ...args) {
  const { command } = (await host.dsh()).options
  const PATH = pathWithOldNode(join(host.home, 'old-node'))
  return execaNode(join(REPO_ROOT, 'scripts/install.ts'), [...args, '--profile', 'headless'], {
    cwd: REPO_ROOT,
    env: { DSH_HOME: host.home, DSH_BIN: command.args[0] ?? command.file, PATH },
    ipc: false,
  })
}

test('on DSH 0.1.0-rc.8, the command installs a plugin, then the meta-package beside it, and removes both', async () => {
  await using host = new Host({ dsh: '0.1' })
  const stored = () => globSync('confer-tarballs/**/*.tgz', { cwd: host.home })
  const patch = join(host.home, 'profiles/headless/cordis.patch.yml')

  await installPlugins(host, 'self-review')
  writeFileSync(join(host.home, dirname(stored()[0]), 'an-older-build.tgz'), '')
  await installPlugins(host, 'all')
  expect(bundlesIn(host, 'headless')).toEqual([SINGLE, ALL])
  expect(stored()).toHaveLength(2)

  writeFileSync(patch, '- { id: swarm, disabled: true }\n')
  await quietDump(host, 'headless')
  const { toolNames } = await expectOneCorrection(host)
  expect(toolNames).toContain('deliberate')
  expect(toolNames).not.toContain('ask_session')

  await installPlugins(host, '--remove')
  expect(await quietDump(host, 'headless')).not.toContain('@dsh-confer')
  expect(stored()).toEqual([])
})

test('the command installs four single plugins by default, with the settings that they had', async () => {
  await using host = new Host()
  const profile = join(host.home, 'profiles/headless')
  mkdirSync(profile, { recursive: true })
  writeFileSync(join(profile, 'confer-removed.patch.yml'), '- { id: swarm, disabled: true }\n')

  await installPlugins(host)
  expect(bundlesIn(host, 'headless')).toHaveLength(4)
  expect(await quietDump(host, 'headless')).toMatch(/name: '@dsh-confer\/swarm'\s+disabled: true/)
})

test('the command refuses a profile that has an earlier plugin, and says how to remove it', async () => {
  await using host = new Host()
  const manifest = join(host.home, 'profiles/headless/package.json')
  const before = JSON.stringify({ dependencies: { 'dsh-advisor-group': '1.0.0' } })
  mkdirSync(dirname(manifest), { recursive: true })
  writeFileSync(manifest, before)

  await expect(installPlugins(host, 'all')).rejects.toThrow('dsh plugin --profile headless remove dsh-advisor-group')
  expect(readFileSync(manifest, 'utf8')).toBe(before)
})

// The meta-package builds each plugin with that plugin's own build, so this stands for the single packages too.
test('the meta-package installs from the git URL of the last commit, once its build is allowed', async () => {
  await using host = new Host()
  const dsh = await host.dsh()
  const { stdout: commit } = await execa('git', ['rev-parse', 'HEAD'], { cwd: REPO_ROOT })
  const add = () => dsh.plugin('headless', 'add', `git+${pathToFileURL(REPO_ROOT)}#${commit}&path:packages/all`)

  const refusal = await add().catch((error) => error.message)
  expect(refusal).toContain('allowBuilds')
  const [, key] = /^ +(@dsh-confer\/all@git\S+): true$/m.exec(refusal)
  appendFileSync(join(host.home, 'profiles/headless/pnpm-workspace.yaml'), `allowBuilds:\n  '${key}': true\n`)

  await add()
  const { toolNames } = await expectOneCorrection(host)
  expect(toolNames).toEqual(expect.arrayContaining(['deliberate', 'ask_session']))
})
