import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { markOf } from '@dsh-confer/core/host'
import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { startHive } from './hive.ts'
import { calling, gateOn, questionIn } from './script.ts'

const human = (text) => createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } })

async function pair(options) {
  const hive = await startHive(options)
  return { hive, a: await hive.session('Alpha'), b: await hive.session('Beta') }
}

test('the model asks a session by its title and reads the answer', async () => {
  const { hive, a, b } = await pair()
  const args = { target: 'beta', question: 'Which port?', context: 'For the deploy' }
  const [result] = (await hive.host.prompt(a, calling('ask_session', args))).toolResults

  expect(result.text).toContain(`<answer from="Beta" session="${b.id}">\nRe: Which port?\n</answer>`)
  expect(result.meta.asks).toMatchObject([{ state: 'done', answer: 'Re: Which port?', targetSessionId: b.id }])
  const { data } = b.session.events.findLast((event) => event.type === 'user/message' && markOf(event.data))
  expect([data.source.kind, markOf(data).request]).toEqual(['plugin', 'For the deploy\n\nWhich port?'])
  expect(data.content[0].text).toContain('not your user')
  expect((await hive.routes.get('usage')).body.scores).toEqual({ ask: 1, 'ask-answered': 1 })
})

test('the value has the fields that code written for dsh-advisor-group reads', async () => {
  const answer = '结论：用 8080\n依据：配置文件\n不确定：生产环境\n另外还有一段。'
  const { hive, a, b } = await pair({ special: (request) => questionIn(request) && answer })
  const value = await hive.ask(a, { target: b.id, question: '端口？' })

  expect(value).toMatchObject({
    ok: true,
    answer,
    status: 'ok',
    delivered: 'native',
    target: { sessionId: b.id, name: 'Beta' },
    interval: { endedBecause: 'idle' },
    reply: { conclusion: '用 8080', basis: '配置文件', uncertainty: '生产环境' },
  })
  expect(value.text).toContain(answer)
})

test('a busy target gives only the Turn that took the question, whole', async () => {
  const work = gateOn('own work')
  const special = (request) => {
    if (request.toolResults[0]?.name === 'read') return 'It is 8080.'
    return questionIn(request) ? { text: 'Let me look.', toolCalls: [{ name: 'read' }] } : work.script(request)
  }
  const { hive, a, b } = await pair({ special })
  hive.host.fakeTool('read', 'port: 8080')
  b.followup(human('own work'))
  const asking = hive.ask(a, { target: 'Beta', question: 'Which port?' })
  await until('the question to queue', () => b.inbox.hasPending)
  b.followup(human('more own work'))
  work.open()

  expect((await asking).answer).toBe('Let me look.\n\nIt is 8080.')
})

test('a reply to a human who joins after the answer is not part of it', async () => {
  const answering = gateOn('Which port?', 'It is 8080.')
  const { hive, a, b } = await pair({ special: answering.script })
  const asking = hive.ask(a, { target: 'Beta', question: 'Which port?' })
  await until('the answer to begin', () => answering.reached)
  b.steer(human('Something private'))
  answering.open()

  expect(await asking).toMatchObject({ state: 'done', answer: 'It is 8080.' })
})

const edit = (target, message) => {
  const content = [{ type: 'text', text: message.content[0].text.replace('Which port?', 'Which host?') }]
  target.inbox.replace(message.id, { ...message, content })
}
const remove = (target, message) => target.inbox.remove(message.id)
const steer = (target, message) => remove(target, message) && target.steer(message)

test.each([
  ['edits', edit, { state: 'done', answer: 'Re: Which host?', note: expect.stringContaining('edited') }],
  ['steers', steer, { state: 'done', answer: 'Re: Which port?', note: expect.stringContaining('running turn') }],
  ['removes', remove, { state: 'interrupted', error: 'withdrawn' }],
])("when the target's user %s a queued question, the asker is told", async (_what, act, expected) => {
  const work = gateOn('own work')
  const { hive, a, b } = await pair({ special: work.script })
  b.followup(human('own work'))
  const asking = hive.ask(a, { target: 'Beta', question: 'Which port?' })
  await until('the question to queue', () => work.reached && b.inbox.hasPending)
  act(b, b.inbox.nextTurn[0])
  work.open()

  expect(await asking).toMatchObject(expected)
})

test('a timeout withdraws a queued question and leaves the target working', async () => {
  const work = gateOn('own work')
  const { hive, a, b } = await pair({ special: work.script })
  const own = hive.host.prompt(b, 'own work')
  const value = await hive.ask(a, { target: 'Beta', question: 'Which port?', waitMs: 1000 })

  expect(value).toMatchObject({ ok: false, state: 'timeout', note: expect.stringContaining('withdrawn') })
  expect(b.inbox.hasPending).toBe(false)
  work.open()
  expect((await own).end).toEqual({ kind: 'completed' })
})

test("the asker's Stop ends the wait, but not the Turn that is answering", async () => {
  const answering = gateOn('Which port?')
  const { hive, a, b } = await pair({ special: answering.script })
  a.followup(human(calling('ask_session', { target: 'Beta', question: 'Which port?' })))
  await until('the answer to begin', () => answering.reached)
  await hive.host.stop(a)
  answering.open()
  await b.whenIdle()

  expect((await hive.call(a, 'ask_result')).results).toMatchObject([{ state: 'interrupted', error: 'stopped' }])
  expect(b.session.events.at(-1).data.reason).toEqual({ kind: 'completed' })
  expect((await hive.ask(a, { target: 'Beta', question: 'Again?' })).answer).toBe('Re: Again?')
})

test.each([
  ['while it answers', 'Which port?', false],
  ['before it takes the question', 'own work', true],
])("the target's Stop %s interrupts the ask", async (_when, word, busy) => {
  const gate = gateOn(word)
  const { hive, a, b } = await pair({ special: gate.script })
  if (busy) b.followup(human('own work'))
  const asking = hive.ask(a, { target: 'Beta', question: 'Which port?' })
  await until('the question to arrive', () => gate.reached && b.inbox.hasPending === busy)
  b.cancel({ kind: 'user' }, { keepInbox: true })

  expect(await asking).toMatchObject({ ok: false, state: 'interrupted', error: 'stopped' })
  expect(b.inbox.hasPending).toBe(false)
})

test.each([
  [
    'fails',
    { error: { status: 400, message: 'No such model' } },
    { state: 'error', status: 'failed' },
    'No such model',
  ],
  ['only thinks', { reasoning: 'Hmm' }, { state: 'error', error: 'no-answer' }, 'without saying anything'],
  ['runs out of tokens', { text: 'It is', finish: 'max-tokens' }, { state: 'done', status: 'partial' }, 'cut short'],
  ['never stops', { text: ['x'.repeat(120_000)] }, { state: 'done', status: 'partial' }, 'middle is left out'],
])('a target whose model %s is reported as such', async (_what, reply, expected, cause) => {
  const { hive, a } = await pair({ special: (request) => questionIn(request) && reply })
  const value = await hive.ask(a, { target: 'Beta', question: 'Which port?' })

  expect(value).toMatchObject(expected)
  expect(value.text).toContain(cause)
})

test('a cold target is woken, and if the host cannot, a copy answers unless the call names the way', async () => {
  for (const [canWake, how, expected] of [
    [true, {}, { state: 'done', via: 'session' }],
    [false, {}, { state: 'done', via: 'copy', copyBecause: 'closed' }],
    [false, { via: 'session' }, { error: 'delivery-failed', note: expect.stringContaining('via "copy"') }],
  ]) {
    const { hive } = await pair({ canWake })
    await hive.restart()
    expect(await hive.ask(await hive.session('Gamma'), { target: 'Beta', question: 'Up?', ...how })).toMatchObject(
      expected,
    )
  }
})

test('credentials are masked on the way to another provider and in the store, and otherwise left exact', async () => {
  const key = 'sk-abcdefghijklmnop1234'
  const { hive, a } = await pair()
  await hive.session('Elsewhere', { provider: 'second' })

  expect((await hive.ask(a, { target: 'Elsewhere', question: `Is ${key} valid?` })).answer).toBe(
    'Re: Is [masked] valid?',
  )
  const { askId, answer } = await hive.ask(a, { target: 'Beta', question: `Is ${key} valid?` })
  expect(answer).toContain(key)
  await hive.restart()
  expect(JSON.stringify(await hive.result(await hive.session('Gamma'), askId))).toContain('Re: Is [masked] valid?')
})

test('ask_sessions gathers every answer, merges duplicates and says what it skipped', async () => {
  const { hive, a, b } = await pair()
  const c = await hive.session('Gamma')
  const value = await hive.call(a, 'ask_sessions', {
    targets: ['Beta', b.id, 'Gamma', 'Alpha', 'Nobody'],
    question: 'Up?',
  })

  expect(value.results).toMatchObject([b, c].map(({ id }) => ({ sessionId: id, state: 'done', answer: 'Re: Up?' })))
  expect(value.skipped).toMatchObject([{ reason: 'self-target' }, { target: 'Nobody', reason: 'target-not-found' }])
})

test('ask_sessions gives the candidates for a name that fits several', async () => {
  const { hive, a, b } = await pair()
  const [east, west] = [await hive.session('Depot east'), await hive.session('Depot west')]
  const value = await hive.call(a, 'ask_sessions', { targets: ['Depot', 'Beta'], question: 'Up?' })

  expect(value).toMatchObject({ results: [{ sessionId: b.id }], skipped: [{ reason: 'target-ambiguous' }] })
  expect(value.text).toContain(east.id)
  expect(value.text).toContain(west.id)
})

test('ask_result tells the model which question each answer belongs to', async () => {
  const { hive, a } = await pair({ special: (request) => questionIn(request) && 'Yes' })
  await hive.ask(a, { target: 'Beta', question: 'Is it up?' })
  const { askId } = await hive.ask(a, { target: 'Beta', question: 'Is it fast?' })

  expect((await hive.call(a, 'ask_result')).text).toContain('Is it up?')
  expect((await hive.call(a, 'ask_result', { askId })).text).toContain('<asked by="Alpha">\nIs it fast?\n</asked>')
})

test('mode any waits for an answer, not for a failure, and withdraws what is still queued', async () => {
  const work = gateOn('own work')
  const failed = Promise.withResolvers()
  const special = (request) => {
    if (!questionIn(request)) return work.script(request)
    return request.model === 'plain' ? { error: { status: 400 } } : { text: 'Yes, up', gate: failed.promise }
  }
  const { hive, a } = await pair({ special })
  const broken = await hive.session('Broken', { model: 'plain' })
  const busy = await hive.session('Busy')
  busy.followup(human('own work'))
  hive.host.ctx.on('agent/status', ({ agent, status }) => agent === broken && status === 'idle' && failed.resolve())

  const value = await hive.call(a, 'ask_sessions', {
    targets: ['Broken', 'Busy', 'Beta'],
    question: 'Up?',
    mode: 'any',
  })
  expect(value.results).toMatchObject([{ state: 'error' }, { error: 'withdrawn' }, { answer: 'Yes, up' }])
  expect(busy.inbox.hasPending).toBe(false)
})

test('a card finds its own asks after a restart, though the provider gives every call one id', async () => {
  const hive = await startHive()
  const [asker] = [await hive.session('Checkout'), await hive.session('Billing')]
  const periods = []
  for (const question of ['First?', 'Second?']) {
    const since = Date.now()
    const call = { callId: 'call_0', name: 'ask_session', arguments: { target: 'Billing', question } }
    await hive.host.ctx.tools.execute({ ...call, agent: asker, signal: new AbortController().signal })
    periods.push({ since, until: Date.now() })
    await until('the clock to move', () => Date.now() > periods.at(-1).until)
  }
  await hive.restart()

  const answersOf = async (query) => {
    const { body } = await hive.routes.get(`call?${new URLSearchParams({ sessionId: asker.id, ...query })}`)
    return body.value.map(({ answer }) => answer)
  }
  expect(await answersOf({ callId: 'call_0', ...periods[0] })).toEqual(['Re: First?'])
  expect(await answersOf({ callId: 'call_0', ...periods[1] })).toEqual(['Re: Second?'])
  expect(await answersOf({ callId: 'another' })).toEqual([])
})
