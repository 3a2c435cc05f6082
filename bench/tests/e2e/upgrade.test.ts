import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { advisorRow, callTool, PLUGINS } from '../../suite.ts'
import { BASES, FILES, peerSession, REQUEST, seeEverything, useEverything } from './everything.ts'
import { buildRelease } from './release.ts'

const FORMAT_1 = '7b74a0f'

describe.skipIf(process.env.CONFER_DSH === '0.1')('a home made on DSH 0.1 with the first release', () => {
  const host = useHost({ dsh: '0.1', files: FILES, web: false })
  const inBrowser = useBrowser(host)
  const source = tempDir()
  afterAll(() => removeDir(source))

  const save = (base, key, value) => host.routes(base).post('settings', { path: [key], value })
  const configs = () => Promise.all(BASES.map(async (base) => (await host.routes(base).get('settings')).body.config))
  const listSessions = () =>
    host.model.use(({ toolResults: [result] }) => result?.text ?? callTool('list_sessions', {}))
  let sessionId
  let saved

  beforeAll(async () => {
    await host.add(...buildRelease(FORMAT_1, PLUGINS, source))
    // DSH 0.2 takes no saved setting for a row that the home's patch sets.
    writeFileSync(join(host.home, 'cordis.patch.yml'), '- { id: tool-deliberation, config: { maxBranches: 3 } }')
    await host.start()
    await host.rpc.updateSettings('dsh-advisor-group', advisorRow({ maxRounds: 1 }).config)
    await host.rpc.updateSettings('self-review', { minChars: 77, misspelt: true })
    await save('dsh-deliberation', 'overflow', 'condense')
    await save('dsh-swarm', 'routingExclude', ['salary'])
    await peerSession(host, 'Salary bands')
    useEverything(host, await peerSession(host))
    sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, REQUEST)
    saved = await configs()

    await host.switchTo('0.2')
    await host.add(...PLUGINS)
  })

  test('keeps its private sessions from the first run on DSH 0.2, which takes the settings for its own profile', async () => {
    listSessions()
    const { stdout } = await host.headless('Who is there?')

    expect(stdout).toContain('Shipping rules')
    expect(stdout).not.toContain('Salary')
    await host.start()
  })

  test(
    'opens in the Web app with its settings, marks and cards',
    inBrowser(async (app) => {
      expect(await configs()).toEqual(saved)
      listSessions()
      const { text } = await host.rpc.prompt(await host.rpc.createSession(), 'Who is there?')
      expect(text).toContain('Shipping rules')
      expect(text).not.toContain('Salary')

      await app.open(sessionId)
      await seeEverything(app)
      expect(app.errors).toEqual([])
    }),
  )

  test('a setting that is reset stays reset, and a session made private in the Web app is so in headless', async () => {
    expect(await save('dsh-self-review', 'minChars', undefined)).toMatchObject({ status: 200 })
    await save('dsh-swarm', 'routingExclude', ['shipping'])
    await host.restart()
    expect((await configs())[0].minChars).not.toBe(77)

    listSessions()
    const { stdout } = await host.headless('Who is there?')
    expect(stdout).toContain('<sessions>')
    expect(stdout).not.toContain('Shipping rules')
  })
})
