import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import { advisorRow, callTool, deliberateCall, PLUGINS, sideCallOf, soundReply } from '../../suite.ts'
import { BASES, FILES, PADDING, peerSession, REQUEST, seeEverything, useEverything } from './everything.ts'
import { buildRelease } from './release.ts'

const FORMAT_1 = '7b74a0f'

const source = tempDir()
afterAll(() => removeDir(source))
let built
const released = () => (built ??= buildRelease(FORMAT_1, PLUGINS, source))

describe.skipIf(process.env.CONFER_DSH === '0.1')('a home made on DSH 0.1 with the first release', () => {
  const host = useHost({ dsh: '0.1', files: FILES, web: false })
  const inBrowser = useBrowser(host)

  const save = (base, key, value) => host.routes(base).post('settings', { path: [key], value })
  const configs = () => Promise.all(BASES.map(async (base) => (await host.routes(base).get('settings')).body.config))
  const listSessions = () =>
    host.model.use(({ toolResults: [result] }) => result?.text ?? callTool('list_sessions', {}))
  let sessionId
  let saved

  beforeAll(async () => {
    await host.add(...released())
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
      expect(await configs()).toMatchObject(saved)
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

describe.skipIf(process.env.CONFER_DSH === '0.1')("the first release's self-review beside today's deliberation", () => {
  const host = useHost({ dsh: '0.1', web: false })
  const [older, newer] = BASES

  beforeAll(async () => {
    await host.add(released()[PLUGINS.indexOf('self-review')], 'deliberation')
    await host.start()
  })

  /** Gives the number of side calls. */
  async function useBoth() {
    const steps = [deliberateCall(REQUEST, 'Add the two lines.'), `They come to 132. ${PADDING}`]
    host.model.use((request) => (sideCallOf(request) ? soundReply(sideCallOf(request), request) : steps.shift()))
    await host.rpc.prompt(await host.rpc.createSession(), REQUEST)
    return host.model.requests.filter((request) => sideCallOf(request)).length
  }

  test('writes to the ledger that the newer one migrated, and obeys the cap that it set', async () => {
    const sent = await useBoth()
    for (const base of [older, newer]) {
      const { own, all } = (await host.routes(base).get('usage')).body.days.at(-1)
      expect(own.calls).toBeGreaterThan(0)
      expect(own.calls).toBeLessThan(sent)
      expect(all.calls).toBe(sent)
    }

    await host.routes(newer).post('usage', { perTurn: null, perDay: 1 })
    expect(await useBoth()).toBe(0)
  })
})
