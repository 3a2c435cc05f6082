import { once } from 'node:events'
import { rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { advisorRow, callTool, PLUGINS, sideCallOf, soundReply } from '../../suite.ts'
import {
  BASES,
  FILES,
  FIX,
  PADDING,
  peerSession,
  QUESTION,
  REQUEST,
  seeEverything,
  useEverything,
} from './everything.ts'
import { layoutFaults } from './layout.ts'

const host = useHost({ plugins: PLUGINS, files: FILES })
const inBrowser = useBrowser(host)

beforeAll(() => host.rpc.updateSettings('dsh-advisor-group', advisorRow({ maxRounds: 1 }).config))

const callsOf = (kind) => host.model.requests.filter((request) => sideCallOf(request) === kind)
const usage = async (base, caps) =>
  (await (caps ? host.routes(base).post('usage', caps) : host.routes(base).get('usage'))).body
const save = async (base, key, value) =>
  expect(await host.routes(base).post('settings', { path: [key], value })).toMatchObject({ status: 200 })

test(
  'one Turn uses all four, and none of them reacts to the calls of another',
  inBrowser(async (app) => {
    useEverything(host, await peerSession(host))
    await app.open()
    await app.send(REQUEST)
    await seeEverything(app)

    const counts = ['branch', 'advisor', 'driver', 'copy', 'review'].map((kind) => callsOf(kind).length)
    expect(counts).toEqual([3, 3, 1, 1, 2])
    const [ofPeer, ofAnswer] = callsOf('review').map(({ userText }) => userText)
    expect(ofPeer).toContain(`<request>\n${QUESTION}`)
    expect(ofAnswer).toContain(`<request>\n${REQUEST}\n</request>`)
    expect(ofAnswer).toContain('orders.txt')
    expect(ofAnswer).not.toMatch(/simplicity|edge case/)

    const usages = await Promise.all(BASES.map((base) => usage(base)))
    expect(Object.keys(usages[1].scores)).toEqual(['finding', 'finding-quote-found'])
    const today = usages.map(({ days }) => days.at(-1))
    expect(today.map(({ own }) => own.calls)).toEqual([2, 3, 4, 1])
    expect(today.map(({ all }) => all.calls)).toEqual([10, 10, 10, 10])
    for (const name of ['Self-review', 'Deliberation', 'Advisor group', 'Swarm']) {
      await (await app.openSettings(name)).getByText('Usage ledger').waitFor()
    }
    expect(app.errors).toEqual([])
  }),
)

test('the words of those second opinions find the session that got them', async () => {
  await host.routes('dsh-swarm').post('index/rebuild', {})
  for (const question of ['Who advised simplicity?', 'Test the edge case']) {
    host.model.use(({ toolResults }) => (toolResults.length > 0 ? 'Found.' : callTool('ask_session', { question })))
    const { toolResults } = await host.rpc.prompt(await host.rpc.createSession(), 'Look for it')
    expect(toolResults[0].meta.sessions[0]).toMatchObject({ excerptFrom: 'opinion' })
  }
})

test("the extra Step after an automatic review is checked against the human's request, and the Turn then ends", async () => {
  await host.rpc.updateSettings('tool-deliberation', { autoReview: { enabled: true, scope: 'all-primary-turns' } })
  onTestFinished(() => host.rpc.resetSettings('tool-deliberation'))
  host.model.use((request) => {
    const call = sideCallOf(request)
    if (call) return call === 'review' ? FIX : soundReply(call, request)
    return `${request.userText.includes('<review>') ? 'Still' : 'First'}, they come to 122. ${PADDING}`
  })
  const turn = await host.rpc.prompt(await host.rpc.createSession(), REQUEST)

  expect(turn.text).toContain('Still, they come to 132.')
  expect(host.model.requests.map(sideCallOf)).toEqual([undefined, 'review', 'branch', undefined, 'review'])
  expect(callsOf('review')[1].userText).toContain(`<request>\n${REQUEST}\n</request>`)
})

test('a cap set in one plugin stops the side calls of all four, and the answer still arrives', async () => {
  useEverything(host, await peerSession(host))
  await usage('dsh-swarm', { perTurn: null, perDay: 0 })
  onTestFinished(() => usage('dsh-swarm', { perTurn: null, perDay: null }))
  const turn = await host.rpc.prompt(await host.rpc.createSession(), REQUEST)

  expect(host.model.requests.filter(sideCallOf)).toEqual([])
  for (const { text } of turn.toolResults.slice(1, 4)) expect(text).toContain('cap of 0 tokens per day')
  expect(turn.text).toContain('They come to 122.')
})

test(
  'a page of another origin, or a request without the token, gets nothing',
  inBrowser(async (app) => {
    const other = createServer((_, response) => response.end('Another site'))
    await once(other.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => other.close().closeAllConnections())
    // Logged in, since the browser sends the host's cookie from any port.
    await app.open()
    const headers = { cookie: host.rpc.cookie }
    const origin = `http://127.0.0.1:${other.address().port}`
    await app.page.goto(origin)

    for (const base of BASES) {
      // A navigation, because the browser would hide the reply to a fetch, whatever it held.
      const url = `${host.url}/${base}/boot-token`
      const [response] = await Promise.all([
        app.page.waitForResponse(url),
        app.page.evaluate(
          (src) => void document.body.append(Object.assign(document.createElement('iframe'), { src })),
          url,
        ),
      ])
      expect(response.status()).toBe(403)
      await expect(app.page.evaluate((to) => fetch(to, { credentials: 'include' }), url)).rejects.toThrow(
        'Failed to fetch',
      )
      expect((await fetch(url, { headers: { ...headers, origin } })).status).toBe(403)
      expect((await fetch(`${host.url}/${base}/settings`, { headers })).status).toBe(401)

      // A plain-text POST needs no preflight, so only our guard stands in its way.
      const { token } = (await host.routes(base).get('boot-token')).body
      const target = `${host.url}/${base}/usage`
      const write = {
        method: 'POST',
        mode: 'no-cors',
        credentials: 'include',
        body: JSON.stringify({ perTurn: 1, perDay: 1 }),
      }
      await app.page.evaluate(async ([to, init]) => void (await fetch(to, init)), [`${target}?token=${token}`, write])
      expect((await fetch(target, { ...write, headers })).status).toBe(401)
      expect((await usage(base)).caps).toEqual({ perTurn: null, perDay: null })
    }
  }),
)

/** Long names in every list, roles, and entries in both logs. */
async function fillSettings() {
  const model = 'meta-llama/Llama-4-Maverick-17B-128E-Instruct-FP8'
  await save('advisor-group', 'advisors', [
    { id: 'a', name: 'Distributed systems architect', provider: 'custom', baseURL: host.modelUrl, apiKey: 'k', model },
    { id: 'b', name: '资深数据库与存储引擎性能顾问', provider: 'deepseek-official', model: 'deepseek-v4-pro' },
  ])
  await host.rpc.updateSettings('dsh-advisor-group', {
    trigger: { requireClassifier: true },
    discussion: { advisorTools: 'all' },
    quota: { enabled: true, maxPerDay: 100_000 },
  })
  await save('dsh-deliberation', 'routes', [{ name: 'second_opinion_from_another_vendor', provider: 'other', model }])
  await host.rpc.updateSettings('self-review', { minChars: 120, maxChars: 10 })

  const sessionId = await peerSession(host)
  const role = { sessionId, name: 'shipping-and-fulfilment', duty: 'Knows what each carrier charges' }
  await host.routes('dsh-swarm').post('roles', role)
  const steps = [
    callTool('ask_advisors', { question: 'What is the latest version of the shipping calculator?' }),
    callTool('ask_session', { question: 'How is shipping charged?' }),
  ]
  host.model.use((request) => (sideCallOf(request) ? 'Fine.' : (steps.shift() ?? 'Done.')))
  await host.rpc.prompt(await host.rpc.createSession({ title: 'Invoice reconciliation for the third quarter' }), 'Go')
}

test(
  'every part of every settings page can be read and used on a phone',
  inBrowser(async (app) => {
    const rows = ['self-review', 'tool-deliberation', 'dsh-advisor-group']
    onTestFinished(async () => {
      for (const row of rows) await host.rpc.resetSettings(row)
    })
    await fillSettings()
    await app.open()
    await app.openSettings('Swarm')
    await app.page.setViewportSize({ width: 420, height: 900 })
    const page = app.page.locator('.cf-page')
    const press = (name) => page.getByRole('button', { name }).first().click()
    const enter = async (label, text) => {
      await page.getByLabel(label, { exact: true }).fill(text)
      await app.page.keyboard.press('Enter')
    }
    async function expectReadable(...texts) {
      for (const text of [...texts, 'Usage ledger', 'Token cap per day']) await app.see(text)
      for (const locale of ['zh', 'en']) {
        await app.setLocale(locale)
        await page.getByRole('heading', { name: locale === 'zh' ? '用量' : 'Usage' }).waitFor()
        await page.locator('.cf-spinner').first().waitFor({ state: 'detached' })
        expect.soft(await page.evaluate(layoutFaults), `${texts[0]} (${locale})`).toEqual([])
      }
    }

    await press('Recent decisions')
    await press('Rebuild the index')
    await page.getByLabel('Give a session a role…').selectOption({ index: 1 })
    await enter('Role name of Invoice reconciliation for the third quarter', 'shipping-and-fulfilment')
    await expectReadable('Another session has that name.', 'Candidates · Local', 'Sessions indexed')

    await app.openSettings('Self-review')
    await enter('Token cap per Turn', 'plenty')
    await expectReadable('Enter a number.', 'so no answer is checked')

    await app.openSettings('Deliberation')
    await press(/^second_opinion/)
    await press('Remove read-only')
    await press('Reset Routes')
    await expectReadable('Press again to reset', 'Remove read-only and its settings?')

    await app.openSettings('Advisor group')
    for (const name of [/^Distributed/, 'More settings', 'Fetch model list', /screened/, /^Remove 资深/])
      await press(name)
    await expectReadable('Models found', 'shipping calculator', 'Left today')

    await host.routes('advisor-group').post('settings', { path: ['advisors'], value: [] })
    await app.openSettings('Swarm')
    await app.openSettings('Advisor group')
    await expectReadable('Create a starter panel')
    await press('Create a starter panel')
    await press('Add to Advisors')
    expect(await page.locator('.cf-item-head > button').allInnerTexts()).toEqual([
      'Analyst',
      'Skeptic',
      'Pragmatist',
      expect.any(String),
    ])
    expect(app.errors).toEqual([])
  }),
)

test.runIf(host.line === '0.2')(
  'a row from the home patch or from --patch can be read on its page, which says why it cannot be saved',
  inBrowser(async (app) => {
    const homePatch = join(host.home, 'cordis.patch.yml')
    writeFileSync(homePatch, '- { id: swarm, config: { routingTopN: 2 } }')
    onTestFinished(() => rmSync(homePatch))
    const file = join(host.home, 'advisors.yml')
    writeFileSync(file, JSON.stringify([advisorRow()]))
    await save('dsh-self-review', 'minChars', 7)
    host.patch = [file]
    await host.restart()

    const views = await Promise.all(BASES.map(async (base) => (await host.routes(base).get('settings')).body))
    expect(views.map(({ writable }) => writable)).toEqual([true, true, false, false])
    expect(views[0]).toMatchObject({ config: { minChars: 7 }, overridden: ['minChars'] })
    const refused = await host.routes('dsh-swarm').post('settings', { path: ['jev', 'apiKey'], value: 'sk-unsaved' })
    expect(refused.body.error).toContain('$DSH_HOME/cordis.patch.yml')

    await app.open()
    const page = await app.openSettings('Advisor group')
    await app.see('These settings come from a --patch file')
    await page.getByRole('button', { name: 'Birch', exact: true }).click()
    const controls = [page.getByLabel('Name', { exact: true }), page.getByRole('button', { name: 'Remove Birch' })]
    expect(await Promise.all(controls.map((control) => control.isDisabled()))).toEqual([true, true])
  }),
)

test('a patch with a byte order mark, CRLF, Chinese text and quoted numbers means what it says', async () => {
  const lines = [
    '\ufeff# 自检设置',
    `- { id: self-review, config: { minChars: "10", enabled: 'true' } }`,
    '- id: tool-deliberation',
    '  config:',
    '    maxBranches: "2"',
    '- id: dsh-advisor-group',
    '  config:',
    '    advisors: [{ id: 甲, name: 架构师, provider: deepseek-official, model: deepseek-v4-pro, temperature: "0.5" }]',
    `- { id: swarm, config: { routingTopN: '5', routingExclude: [工资] } }`,
  ]
  const file = join(host.home, '我的 设置.yml')
  writeFileSync(file, lines.join('\r\n'))
  host.patch = [file]
  await host.restart()

  const [review, deliberation, advisors, swarm] = await Promise.all(
    BASES.map(async (base) => (await host.routes(base).get('settings')).body.config),
  )
  expect(review).toMatchObject({ minChars: 10, enabled: true })
  expect(deliberation).toMatchObject({ maxBranches: 2 })
  expect(advisors.advisors).toMatchObject([{ id: '甲', name: '架构师', temperature: 0.5 }])
  expect(swarm).toMatchObject({ routingTopN: 5, routingExclude: ['工资'] })
})
