import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { REPO_ROOT } from '@dsh-confer/testkit/host'
import { beforeAll, describe, expect, test } from 'vitest'
import { parse } from 'yaml'
import { SCENES } from '../../demo/script.ts'
import { pluginPackages } from '../../packages.ts'
import { setUpModel } from '../../start/model.ts'
import { ALL, bundlesIn, expectOneCorrection, quietDump, SINGLE } from './installed.ts'

const host = useHost({ plugins: ['all'], web: false, env: { CONFER_API_KEY: 'none' } })
const inBrowser = useBrowser(host)

describe('from its tarball alone', () => {
  beforeAll(async () => {
    const demo = await setUpModel({ kind: 'demo' }, host.line)
    cpSync(join(REPO_ROOT, 'examples/workspace'), host.workspace, { recursive: true })
    host.patch = demo.patch
    await host.start()
    for (const { id, config } of demo.defaults) await host.rpc.updateSettings(id, config)
    return async () => {
      await host.rpc.updateSettings('self-review', { minChars: 1 })
      await host.stop()
      host.patch = []
      await demo[Symbol.asyncDispose]()
    }
  })

  test.concurrent.each(SCENES)('$plugin does its job', async ({ earlierSessions = [], prompt, proof }) => {
    for (const earlier of earlierSessions) {
      await host.rpc.prompt(await host.rpc.createSession({ title: earlier.title }), earlier.prompt)
    }
    expect((await host.rpc.prompt(await host.rpc.createSession(), prompt)).text).toContain(proof)
  })

  test(
    'each plugin has its settings page, under the title in its metadata',
    inBrowser(async (app) => {
      await app.open()
      for (const packageDir of pluginPackages()) {
        const { meta } = JSON.parse(readFileSync(join(packageDir, 'locale/en.json'), 'utf8'))
        const dialog = await app.openSettings(meta.title)
        await dialog.getByRole('heading', { name: meta.title, exact: true }).waitFor()
        await dialog.getByRole('switch').first().waitFor()
      }
      expect(app.errors).toEqual([])
    }),
  )
})

describe('the examples', () => {
  const readYaml = (text) => parse(text, { logLevel: 'error' })
  const withNested = (rows) => rows.flatMap((row) => [row, ...(row.group ? withNested(row.config) : [])])
  const examples = globSync('examples/**/*.{yml,yaml}', { cwd: REPO_ROOT })

  test.each(examples.map((path) => [basename(path), join(REPO_ROOT, path)]))('%s applies', async (_name, file) => {
    const rows = withNested(readYaml(await quietDump(host, 'web', '--patch', file)))
    const wanted = readYaml(readFileSync(file, 'utf8')).flatMap((entry) => entry.insert ?? entry)
    expect(wanted).not.toEqual([])
    for (const entry of wanted) expect(rows.filter(({ id }) => id === entry.id)).toMatchObject([entry])
  })
})

describe('beside a single plugin', () => {
  const askWeb = async ({ rpc }, task) => (await rpc.prompt(await rpc.createSession(), task)).text
  let saved = 1

  test.each([
    { state: 'added after it', remove: [], add: ['self-review'], bundles: [ALL, SINGLE] },
    { state: 'there before it', remove: ['all'], add: ['all'], bundles: [SINGLE, ALL] },
    { state: 'removed', remove: ['self-review'], add: [], bundles: [ALL] },
  ])('the plugin runs once, with its settings, when the single one is $state', async ({ remove, add, bundles }) => {
    await host.stop()
    if (remove.length > 0) await host.remove(...remove)
    if (add.length > 0) await host.add(...add)
    expect(bundlesIn(host, 'web')).toEqual(bundles)
    await quietDump(host, 'web')

    await host.start()
    expect(await host.rpc.settings('self-review')).toMatchObject({ minChars: saved })
    await host.rpc.updateSettings('self-review', { minChars: ++saved })
    expect(await host.rpc.settings('self-review')).toMatchObject({ minChars: saved })
    await expectOneCorrection(host, askWeb)
  })

  test('removing the meta-package removes all four', async () => {
    await host.stop()
    await host.remove('all')
    // Where DSH 0.2 keeps the settings that were saved above.
    writeFileSync(join(host.home, 'profiles/web/cordis.patch.yml'), '[]')
    expect(await quietDump(host, 'web')).not.toContain('@dsh-confer')
  })
})
