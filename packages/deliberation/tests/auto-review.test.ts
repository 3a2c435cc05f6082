import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { eventsOf, injectedMessage } from '@dsh-confer/core/host'
import { requestOf } from '@dsh-confer/core/turn'
import { until } from '@dsh-confer/testkit'
import { beforeEach, describe, expect, test, vi } from 'vitest'
import { mount, RUN_TESTS } from './mount.ts'
import { call, childRequests, deliberate, finding, masked, packet, primaryRequests } from './script.ts'
import { REASONING, script, TEST_OUTPUT } from './script.ts'

const on = (autoReview = {}, rest = {}) => ({ autoReview: { enabled: true, ...autoReview }, ...rest })
const HANG = () => ({ hang: true })
const LONG_OUTPUT = { toolCalls: [call('bash', { size: 70_000 }), call('read')] }

let logged
beforeEach(() => {
  logged = vi.spyOn(console, 'warn').mockImplementation(() => {})
  return () => logged.mockRestore()
})

test('it is off by default', async () => {
  const { turn, reviews } = await mount()
  expect((await turn([RUN_TESTS])).children).toEqual([])
  expect(await reviews()).toEqual([])
})

test('an objection gives the Primary one more Step, and is raised once per human Turn', async () => {
  const { host, agent, turn, reviews } = await mount(on())

  const first = await turn([RUN_TESTS, 'Draft.', 'Final.'])

  expect(first).toMatchObject({ text: 'Final.', end: { kind: 'completed' } })
  expect(first.children).toMatchObject([{ toolNames: ['read'], userText: expect.stringMatching(/FAIL[^]+Draft\./) }])
  expect(first.children[0].allText).not.toContain(REASONING)
  expect(primaryRequests(host.model).map(({ userText }) => userText.includes('boundary'))).toEqual([false, false, true])
  expect(requestOf(eventsOf(agent.session)).text).toBe('Why is shipping charged on fifty?')
  const finalId = first.events.findLast(({ type }) => type === 'assistant/message').data.message.id
  expect(await reviews()).toMatchObject([{ state: 'update', findings: 1, answerIds: [expect.any(String), finalId] }])

  const second = await turn([RUN_TESTS, 'Draft.', RUN_TESTS, 'Final.'])
  expect(second.children).toHaveLength(1)
})

test.each([
  ['updates-only', [], 2, { state: 'no_update' }],
  ['all', [], 3, { state: 'no_update' }],
  ['observe-only', [finding()], 2, { state: 'update', observed: true }],
])('publish %s', async (publish, items, steps, summary) => {
  const { host, turn, reviews } = await mount(on({ publish }))
  await turn([RUN_TESTS], (role) => packet(role, ...items))
  expect(primaryRequests(host.model)).toHaveLength(steps)
  expect(await reviews()).toMatchObject([summary])
})

describe('which Turns', () => {
  test.each([
    ['tool-bearing-turns', 0],
    ['all-primary-turns', 1],
  ])('a Turn without tools, under %s', async (scope, count) => {
    const { turn } = await mount(on({ scope }))
    expect((await turn([])).children).toHaveLength(count)
  })

  test('not after a manual masked review, unless that one was skipped', async () => {
    const { turn, reviews } = await mount(on())
    await turn([deliberate(masked()), RUN_TESTS])
    expect(await reviews()).toHaveLength(1)
    await turn([RUN_TESTS, deliberate(masked())])
    expect(await reviews()).toHaveLength(1)
  })

  test.each([
    ['question', { form: 'relay', request: 'Why?' }],
    ['posted answer', { form: 'notice', summary: 'An answer' }],
  ])("not another session's %s, even after a human Turn", async (_name, form) => {
    const { host, agent, turn } = await mount(on())
    await turn([RUN_TESTS])
    host.model.use(script([RUN_TESTS]))
    agent.followup(injectedMessage(agent.session.header, { plugin: 'peer', text: 'Why?', ...form }))
    await agent.whenIdle()
    expect(host.model.requests).toHaveLength(2)
  })

  test("not the host's own subagents", async () => {
    const { host, agent: parent } = await mount(on())
    host.model.use(script([RUN_TESTS]))
    const prompt = [{ type: 'text', text: 'Run the tests' }]
    const child = await host.ctx.subagents.start('spawn', { parent, prompt, signal: new AbortController().signal })
    await child.result
    await child.dispose()
    expect(host.model.requests).toHaveLength(2)
  })
})

describe('70,000 characters of tool output', () => {
  test('are skipped, and the user is told why', async () => {
    const { turn, reviews, run } = await mount(on())
    expect(await turn([LONG_OUTPUT])).toMatchObject({ text: 'Done.', children: [] })
    const [review] = await reviews()
    expect(review.state).toBe('skipped')
    expect((await run(review.id)).branches[0].diagnostic).toMatch(/70\d{3} characters.*65536.*Shorten/)
    expect(logged).toHaveBeenCalledWith(expect.stringContaining('projection-over-budget'))
  })

  test('are condensed if configured, and everyone is told what was left out', async () => {
    const { host, turn, run } = await mount(on({}, { overflow: 'condense' }))
    const { children } = await turn([LONG_OUTPUT])
    expect(children[0].userText).toMatch(/characters left out[^]+FAIL shipping[^]+FREE_FROM/)
    expect((await run('turn-1')).branches[0].omitted).toMatchObject({ texts: 1 })
    expect(primaryRequests(host.model).at(-1).userText).toContain('"omitted"')
  })
})

describe('faults leave the answer as it was', () => {
  test.each([
    ['an error', {}, () => ({ error: { status: 500 } })],
    ['garbage', {}, () => '{"status": 7}'],
    ['a timeout', { timeoutMs: 200 }, HANG],
  ])('%s', async (_name, options, child) => {
    const { turn, reviews } = await mount(on(options))
    expect(await turn([RUN_TESTS, 'Answer.'], child)).toMatchObject({ text: 'Answer.', end: { kind: 'completed' } })
    expect(await reviews()).toMatchObject([{ state: 'failed' }])
  })

  test.each([
    ['Stop', ({ host, agent }) => host.stop(agent)],
    ['Skip', ({ routes, agent }) => routes.post('cancel', { sessionId: agent.id, id: 'turn-1' })],
    ['a reload', ({ reload }) => reload()],
  ])('%s', async (_name, interrupt) => {
    const mounted = await mount(on())
    const { host, agent, turn, reviews } = mounted
    const interrupted = turn([RUN_TESTS, 'Answer.'], HANG)
    await until('the review', () => childRequests(host.model)[0])
    expect(await reviews()).toMatchObject([{ state: 'running' }])

    await interrupt(mounted)

    expect(await interrupted).toMatchObject({ text: 'Answer.', children: [{ aborted: true }] })
    expect(await reviews()).toMatchObject([{ state: 'stopped' }])
    expect(agent.inbox.hasPending).toBe(false)
    expect((await turn([RUN_TESTS])).children).toHaveLength(1)
  })

  test('the token cap', async () => {
    const { turn, routes, run } = await mount(on())
    await routes.post('usage', { perTurn: null, perDay: 0 })
    expect(await turn([RUN_TESTS])).toMatchObject({ text: 'Done.', children: [] })
    expect((await run('turn-1')).branches).toMatchObject([{ stopReason: 'token-cap' }])
  })

  test('a damaged store, even with a reload in the extra Step', async () => {
    const { host, turn, reviews, reload } = await mount(on())
    const folder = join(host.home, 'storages', 'confer')
    mkdirSync(folder, { recursive: true })
    writeFileSync(join(folder, 'deliberation.sqlite'), 'not a database'.repeat(100))
    host.fakeTool('reload', () => reload().then(() => 'reloaded'))

    expect((await turn([RUN_TESTS, 'Draft.', { toolCalls: [call('reload')] }])).children).toHaveLength(1)
    await turn([RUN_TESTS])
    expect(await reviews()).toMatchObject([{ id: 'turn-2', state: 'update' }])
  })
})

describe('/deliberate, for a client without cards', () => {
  test('reviews the last Turn, wakes no one, and is known to the next Turn', async () => {
    const { host, agent, turn } = await mount(on({ enabled: false }), { web: false })
    await turn([RUN_TESTS])
    host.model.use(script([], (role) => packet(role, finding({ evidence: { quote: TEST_OUTPUT } }))))

    const result = await host.command(agent, '/deliberate the edge case')

    expect(result).toEqual({
      kind: 'success',
      text: `- possible_error (likely): The boundary is off.\n  Quote found in a bash result: ${TEST_OUTPUT}`,
    })
    expect(host.model.requests).toMatchObject([{ userText: expect.stringContaining('the edge case') }])
    expect(host.model.requests[0].allText).not.toContain(REASONING)
    await turn([], undefined, 'Fix that')
    expect(host.model.requests).toMatchObject([{ userText: expect.stringContaining('The boundary is off.') }])
  })

  test('what the agent ran is a receipt for what it did, and not for what is true', async () => {
    const { host, agent, turn } = await mount({}, { web: false })
    const command = `sed -i "10,39d" size.test.js`
    const cited = (kind) => finding({ kind, content: kind, certainty: 'certain', evidence: { quote: command } })
    await turn([{ toolCalls: [call('bash', { command })] }], (role) =>
      packet(role, cited('possible_error'), cited('conclusion')),
    )

    expect((await host.command(agent, '/deliberate')).text.split('\n')).toEqual([
      '- possible_error (certain): possible_error',
      `  Quote found in a bash call: ${command}`,
      '- conclusion (likely): conclusion',
      `  Quote found in a bash call: ${command}`,
    ])
  })

  test('says why it cannot run', async () => {
    const { host, agent, turn } = await mount({}, { web: false })
    const refusal = async (line) => (await host.command(agent, line)).text
    expect(await refusal('/deliberate')).toContain('no completed step')
    expect(await refusal(`/deliberate ${'x'.repeat(2001)}`)).toContain('over 2000 characters')
    const running = turn([HANG()])
    expect(await refusal('/deliberate')).toContain('still running')
    await host.stop(agent)
    await running
  })
})
