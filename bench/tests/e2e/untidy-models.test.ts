import { useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { json, serve } from '@dsh-confer/testkit/provider'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { advisorRow, callTool, PLUGINS, sideCallOf, soundReply } from '../../suite.ts'
import { FIX, PADDING, peerSession, REQUEST } from './everything.ts'

const host = useHost({ plugins: PLUGINS, env: { LOCAL_KEY: 'not-a-real-key' } })
const inBrowser = useBrowser(host)
const DRAFT = `They come to 122. ${PADDING}`
const refuse = (status, message, more) => ({ error: { status, message, ...more } })

/** A local server, as a route of the host and as an advisor's own address. */
beforeAll(async () => {
  const local = { api: 'openai-completions', baseURL: `${host.modelUrl}/local`, apiKeyEnv: 'LOCAL_KEY' }
  await host.rpc.updateSettings('llm-pi-ai', { providers: { local: { ...local, models: [{ id: 'small' }] } } })
  await host.rpc.updateSettings('self-review', { reviewModel: 'local/small' })
  await host.rpc.updateSettings('tool-deliberation', { routes: [{ name: 'same', provider: 'local', model: 'small' }] })

  const { advisors, ...row } = advisorRow({ maxRounds: 1 }).config
  const [hosted, direct] = advisors.map((advisor) => ({ ...advisor, model: 'small', temperature: 0.3 }))
  const own = { provider: 'custom', baseURL: `${host.modelUrl}/direct`, apiKeyEnv: 'LOCAL_KEY', reasoningEffort: 'low' }
  await host.rpc.updateSettings('dsh-advisor-group', {
    ...row,
    advisors: [
      { ...hosted, provider: 'local' },
      { ...direct, ...own },
    ],
  })
})

const deliberate = callTool('deliberate', {
  goal: REQUEST,
  incumbent: 'Add the lines.',
  branches: [{ label: 'a', role: 'independent-alternative', focus: 'The sum.', capability: 'read-only' }],
})
const consult = callTool('ask_advisors', { question: '@advisors is the sum right?' })
const askCopy = (target) => callTool('ask_session', { target, question: 'What of shipping?', via: 'copy' })
const callsOf = (kind) => host.model.requests.filter((request) => sideCallOf(request) === kind)

/** The Primary takes `steps` and then gives the draft. */
async function runTurn(steps, sideReply, sessionId) {
  const results = []
  host.model.use((request) => {
    const call = sideCallOf(request)
    if (call) return sideReply(call, request)
    results.push(...request.toolResults.map(({ text }) => text))
    return steps.shift() ?? DRAFT
  })
  const { text } = await host.rpc.prompt(sessionId ?? (await host.rpc.createSession()), REQUEST)
  return { text, results }
}

test('thinking with no opening tag is no verdict, packet, advice, synthesis or answer', async () => {
  const target = await peerSession(host)
  const dropped = `MUSING: perhaps ${FIX} or {"status":"no_update"}. No.\n</think>\n\n`
  const { text, results } = await runTurn(
    [deliberate, consult, askCopy(target)],
    (call, request) => dropped + (call === 'review' ? 'The draft is correct.' : soundReply(call, request)),
  )

  expect(text).toBe(DRAFT)
  const expected = ['Test the edge case.', 'All advise simplicity.', 'The copy remembers.']
  expect(results).toEqual(expected.map((words) => expect.stringContaining(words)))
  expect(host.model.requests.filter(({ allText }) => allText.includes('MUSING'))).toEqual([])
})

test('findings beside a separate "no_update" are asked for again, and not lost', async () => {
  const findings = '{"items":[{"kind":"possible_error","content":"The log says status: updated."}]}'
  const { results } = await runTurn([deliberate], (call, request) => {
    if (call !== 'branch') return soundReply(call, request)
    return request.userText.includes('could not be read') ? findings : `${findings}\n{"status":"no_update"}`
  })
  expect(callsOf('branch')).toHaveLength(2)
  expect(results[0]).toContain('The log says status: updated.')
})

test(
  'a server that refuses tools, a temperature and an effort is asked without them, from then on',
  inBrowser(async (app) => {
    const picky = (call, request) => {
      if (call === 'driver') return soundReply(call, request)
      if (request.toolNames.length > 0) return refuse(400, 'library/small does not support tools')
      if (request.temperature !== undefined) return refuse(400, 'invalid temperature: only 1 is allowed')
      return request.raw.reasoning_effort ? refuse(400, '"small" does not support thinking') : soundReply(call, request)
    }
    const { results } = await runTurn([deliberate, consult], picky, await app.open())
    expect(results).toEqual([expect.stringContaining('Test the edge case.'), expect.stringContaining('2 of 2')])
    expect(callsOf('advisor').some(({ raw }) => raw.reasoning_effort)).toBe(true)

    await app.page.getByRole('button', { name: /^Checked/ }).waitFor()
    await app.openRuns()
    await expect.poll(() => app.page.getByText('This model takes no tools').filter({ visible: true }).count()).toBe(3)
    await app.screenshot('untidy-no-tools')

    await runTurn([deliberate, consult], picky)
    expect(['branch', 'advisor', 'review'].map((kind) => callsOf(kind).length)).toEqual([1, 2, 1])
  }),
)

test(
  'failures are told in Chinese, and repeats that run into the deadline name their error',
  inBrowser(async (app) => {
    const target = await peerSession(host, 'Tax rules')
    await host.rpc.updateSettings('tool-deliberation', { branchTimeoutMs: 8000 })
    const failures = {
      branch: refuse(502, 'Bad gateway'),
      advisor: refuse(401, 'Bad key'),
      copy: refuse(402, 'Insufficient Balance'),
      review: refuse(429, 'Slow down'),
    }
    const sessionId = await app.open()
    await app.setLocale('zh')
    onTestFinished(() => host.rpc.updateSettings('locale', { preference: 'en' }))
    const { results } = await runTurn([deliberate, consult, askCopy(target)], (call) => failures[call], sessionId)
    expect(results[0]).toContain('HTTP 502: Bad gateway')

    await app.see(/未检查：请求被限流/)
    if (host.line === '0.2') await app.see('Tax rules: 账户余额或配额已用完。')
    await app.screenshot('untidy-lines-zh')
    await app.openRuns()
    await app.see('服务商的服务器出错。（HTTP 502: Bad gateway）')
    await app.see('密钥缺失或被拒绝。（HTTP 401: Bad key）')
    await app.see('账户余额或配额已用完。（HTTP 402: Insufficient Balance）')
    await app.page.getByRole('button', { name: /^未检查/ }).click()
    await app.see('服务商正在限流。（HTTP 429: Slow down）')
    await app.page.setViewportSize({ width: 1280, height: 1800 })
    await app.screenshot('untidy-cards-zh')
    const shown = await app.page.locator('[data-confer]').allInnerTexts()
    expect(shown.join('\n')).not.toMatch(/\{"|\bThe \w+|LIVE|DONE|FAILED|No result/)
    expect(await app.unreadableWhenNarrow()).toEqual([])
    expect(app.errors).toEqual([])
  }),
)

const OVER_QUOTA = 'You exceeded your current quota. See https://help.aliyun.com/zh/model-studio/error-code'

test.each([
  ['an empty balance', json({ error: { code: '1113', message: '余额不足' } }, 429), 'balance or quota is used up', 1],
  ['no /v1', json({ error: 'Unexpected endpoint or method.' }), 'may lack /v1', 1],
  ['no stream', json({ choices: [{ message: { content: 'Yes' } }] }), 'may not stream', 1],
  ['silence', () => {}, 'silent for longer than DSH waits', 1],
  ['a busy minute', json({ error: { code: 'insufficient_quota', message: OVER_QUOTA } }, 429), 'Bad key', 2],
])('%s on a route of the host is named, and asked again only if that can help', async (name, reply, cause, asked) => {
  const server = await serve(reply, json({ error: { message: 'Bad key' } }, 401))
  const route = { api: 'openai-completions', baseURL: server.url, apiKeyEnv: 'LOCAL_KEY', models: [{ id: 'small' }] }
  const streamIdleTimeoutMs = name === 'silence' ? 3000 : 300_000
  await host.rpc.updateSettings('llm-pi-ai', { providers: { raw: { ...route, streamIdleTimeoutMs } } })
  await host.rpc.updateSettings('tool-deliberation', {
    routes: [{ name: 'same', provider: 'raw', model: 'small' }],
    branchTimeoutMs: 60_000,
  })

  const { results } = await runTurn([deliberate], soundReply)
  expect(results[0]).toContain(cause)
  expect(server.requests).toHaveLength(asked)
})

test('a refused setting is named as on the page', async () => {
  const refusalOf = async (base, key, value) => (await host.routes(base).post('settings', { path: [key], value })).body
  expect(await refusalOf('dsh-self-review', 'reviewModel', 'no-slash')).toMatchObject({
    error: expect.stringMatching(/^"Reviewer" is/),
    zh: expect.stringMatching(/^“复核模型”/),
  })
  expect((await refusalOf('dsh-deliberation', 'routes', [{ name: 'a' }, { name: 'a' }])).zh).toContain('“路由”')
})

test(
  'with 50 tokens left, one of four copies is asked, and Usage says that the cap is reached',
  inBrowser(async (app) => {
    await host.rpc.updateSettings('self-review', { enabled: false })
    const targets = []
    for (const title of ['North', 'South', 'East', 'West']) targets.push(await peerSession(host, title))
    const routes = host.routes('dsh-swarm')
    const spent = (await routes.get('usage')).body.days.at(-1).all.tokens
    await routes.post('usage', { perTurn: null, perDay: spent + 50 })

    const askAll = callTool('ask_sessions', { targets, question: 'What of shipping?', via: 'copy' })
    const { results } = await runTurn([askAll], soundReply, await app.open())
    expect(callsOf('copy')).toHaveLength(1)
    expect(results[0].match(/tokens per day/g)).toHaveLength(3)

    await app.setLocale('zh')
    await app.setTheme('dark')
    await app.openRuns()
    await app.screenshot('untidy-cap-card-zh')
    const dialog = await app.openSettings('审议')
    await dialog.getByText(/已达到今日上限/).scrollIntoViewIfNeeded()
    await app.screenshot('untidy-cap-usage-zh')
  }),
)
