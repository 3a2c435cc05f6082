import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { markOf } from '@dsh-confer/core/host'
import { until } from '@dsh-confer/testkit'
import { afterEach, expect, test, vi } from 'vitest'
import { startHive } from './hive.ts'
import { gateOn, postedIn } from './script.ts'

const SLOW = { target: 'Beta', question: 'Slow question', detach: true }

async function pair(options = {}) {
  const slow = gateOn('Slow question', 'Slow answer')
  const work = gateOn('own work')
  const hive = await startHive({ ...options, special: (request) => slow.script(request) ?? work.script(request) })
  return { hive, slow, work, a: await hive.session('Alpha'), b: await hive.session('Beta') }
}

async function posted(agent) {
  await until('the answer to be posted', () => postedIn(agent.session.events).length)
  await agent.whenIdle()
  return postedIn(agent.session.events).map(({ data }) => data)
}

afterEach(() => vi.useRealTimers())

test('a detached ask outlives waitMs by ten minutes, and its answer is posted once', async () => {
  const { hive, slow, a } = await pair()
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
  const { askId, ...sent } = await hive.ask(a, { ...SLOW, waitMs: 1000 })
  await vi.advanceTimersByTimeAsync(600_000)
  vi.useRealTimers()

  expect(sent).toMatchObject({ ok: true, detached: true, interval: { endedBecause: 'detached' } })
  expect((await hive.result(a, askId)).state).toBe('waiting')
  slow.open()
  const [message] = await posted(a)
  expect(message.content[0].text).toContain('Slow answer')
  expect(markOf(message).request).toBeUndefined()
  await expect.poll(() => hive.result(a, askId)).toMatchObject({ state: 'done', deliveredBack: true })

  await hive.host.ctx.sessions.flush(a.session)
  await hive.restart()
  const reopened = await hive.host.resumeAgent(a.id)
  await hive.host.prompt(reopened, 'Anything new?')
  expect(await posted(reopened)).toHaveLength(1)
})

test('a card is followed until its answer is posted, however late the log reaches the disk', async () => {
  const { hive, slow, work, a } = await pair()
  const { batchId } = await hive.ask(a, SLOW)
  const card = async () => (await hive.routes.get(`batch?batchId=${batchId}`)).body
  const working = hive.host.prompt(a, 'own work')
  slow.open()
  await until('the answer to queue', () => a.inbox.hasPending)
  expect(await card()).toMatchObject({ running: true, value: [{ postBack: 'due' }] })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 60_000 })
  expect(await card()).toMatchObject({ running: false, value: [{ postBack: 'due' }] })

  const seen = Promise.withResolvers()
  hive.host.ctx.on('session/event', (_session, event) => void (postedIn([event]).length > 0 && seen.resolve(card())))
  work.open()
  await working
  expect(await seen.promise).toMatchObject({ running: false, value: [{ postBack: 'posted' }] })
})

test('an answer that a shutdown caught in the queue is posted when its session next opens', async () => {
  const { hive, slow, a } = await pair()
  await hive.ask(a, SLOW)
  const working = hive.host.prompt(a, 'own work').catch(() => {})
  slow.open()
  await until('the answer to queue', () => a.inbox.hasPending)
  await hive.host.stop(a)
  await working
  await hive.restart()

  expect(await posted(await hive.host.resumeAgent(a.id))).toHaveLength(1)
})

test('unloading interrupts an ask, withdraws its question, and its asker is told once the plugin is back', async () => {
  const { hive, work, a, b } = await pair()
  const working = hive.host.prompt(b, 'own work')
  const { askId } = await hive.ask(a, SLOW)
  await hive.fiber.dispose()
  expect(b.inbox.hasPending).toBe(false)
  await hive.load()
  work.open()
  await working

  expect(await hive.result(a, askId)).toMatchObject({ state: 'interrupted', error: 'host-stopped' })
  expect(await posted(a)).toHaveLength(1)
})

test('when the Turn ahead of a question fails, the asker is told', async () => {
  const failing = Promise.withResolvers()
  const special = ({ userText }) => userText === 'own work' && failing.promise
  const hive = await startHive({ special })
  const [a, b] = [await hive.session('Alpha'), await hive.session('Beta')]
  const working = hive.host.prompt(b, 'own work')
  await hive.ask(a, SLOW)
  failing.resolve({ error: { status: 400 } })
  await working

  const [message] = await posted(a)
  expect(message.content[0].text).toContain('error (delivery-failed). The turn ahead of the question failed')
  expect(b.inbox.hasPending).toBe(false)
})

test('a queued ask can be withdrawn by its asker, and one that is being answered cannot', async () => {
  const { hive, slow, a, b } = await pair()
  const taken = await hive.ask(a, SLOW)
  const queued = await hive.ask(a, { ...SLOW, question: 'Second' })
  const withdraw = (agent, { askId }) => hive.call(agent, 'ask_result', { askId, withdraw: true })

  expect(await withdraw(b, queued)).toMatchObject({ error: 'not-withdrawable' })
  expect(await withdraw(a, queued)).toMatchObject({ ok: true, results: [{ error: 'withdrawn' }] })
  expect(await withdraw(a, taken)).toMatchObject({ ok: false, error: 'not-withdrawable' })
  expect((await hive.routes.post('withdraw', { askId: taken.askId })).status).toBe(409)
  slow.open()
  await posted(a)
  expect(JSON.stringify(b.session.deriveMessages())).not.toContain('Second')
})

test('a batch is posted as one message, once all have answered', async () => {
  const { hive, work, a, b } = await pair({ config: { defaultMode: 'detach' } })
  await hive.session('Gamma')
  const working = hive.host.prompt(b, 'own work')
  const { results } = await hive.call(a, 'ask_sessions', { targets: ['Beta', 'Gamma'], question: 'Up?' })
  await until('the first answer', async () => (await hive.result(a, results[1].askId)).state === 'done')
  expect(postedIn(a.session.events)).toEqual([])
  work.open()
  await working

  const messages = await posted(a)
  expect(messages).toHaveLength(1)
  expect(messages[0].content[0].text.match(/<answer from="\w+"/g)).toEqual([
    '<answer from="Beta"',
    '<answer from="Gamma"',
  ])
})

test('with deliverBack off the answer waits in ask_result, until it expires', async () => {
  const { hive, slow, a } = await pair({ config: { deliverBack: false, resultTtlHours: 2 } })
  const { askId, note } = await hive.ask(a, SLOW)
  slow.open()
  await expect.poll(() => hive.result(a, askId)).toMatchObject({ answer: 'Slow answer', deliveredBack: false })

  expect(note).toContain('ask_result')
  expect(postedIn(a.session.events)).toEqual([])
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 2.1 * 3_600_000 })
  expect(await hive.call(a, 'ask_result', { askId })).toMatchObject({ ok: false, error: 'ask-not-found' })
})

test('a detached ask that cannot be delivered fails at once', async () => {
  const { hive } = await pair({ canWake: false })
  await hive.restart()

  expect(await hive.ask(await hive.session('Gamma'), { ...SLOW, via: 'session' })).toMatchObject({
    ok: false,
    error: 'delivery-failed',
  })
})

test('asking and posting work when the store is damaged, and the file is left as it was', async () => {
  let file
  const before = ({ home }) => {
    file = join(home, 'storages', 'confer', 'swarm.sqlite')
    mkdirSync(join(file, '..'), { recursive: true })
    writeFileSync(file, 'This is not a database, though it is long enough to have a header.')
  }
  const { hive, slow, a } = await pair({ before })
  await hive.ask(a, SLOW)
  slow.open()

  expect(await posted(a)).toHaveLength(1)
  expect(readFileSync(file, 'utf8')).toContain('This is not a database')
})

test.each([
  ['its target is removed', ({ handle }) => handle.dispose(), /interrupted/],
  ['the user withdraws it', ({ hive, askId }) => hive.routes.post('withdraw', { askId }), /\(withdrawn\)/],
])('the asker is told once when a queued ask ends because %s', async (_why, end, error) => {
  const { hive, a } = await pair()
  const spec = { sessionId: 'session-busy', meta: { cwd: hive.host.workspace }, agentOptions: a.options }
  const handle = await hive.host.ctx.agents.create(spec)
  void hive.host.prompt(handle.agent, 'own work').catch(() => {})
  const { askId } = await hive.ask(a, { ...SLOW, target: 'session-busy' })
  await end({ hive, handle, askId })
  expect(await posted(a)).toMatchObject([{ content: [{ text: expect.stringMatching(error) }] }])
})

test('a card and "Asked by" outlast the time in which the agent can read an ask', async () => {
  const { hive, slow, a, b } = await pair()
  const { askId, batchId } = await hive.ask(a, SLOW)
  slow.open()
  await posted(a)
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 400 * 86_400_000 })

  expect(await hive.call(a, 'ask_result', { askId })).toMatchObject({ error: 'ask-not-found' })
  expect((await hive.routes.get(`batch?batchId=${batchId}`)).body.value).toMatchObject([{ answer: 'Slow answer' }])
  expect((await hive.routes.get(`incoming?sessionId=${b.id}`)).body.value).toMatchObject([{ askerName: 'Alpha' }])
})

test('a title with a key in it is masked wherever another session is shown it', async () => {
  const hive = await startHive()
  const key = `sk-${'a1B2c3D4'.repeat(6)}`
  const [a, b] = [await hive.session(`Rotate ${key}`), await hive.session(`Revoke ${key}`, { provider: 'second' })]
  const results = [await hive.call(a, 'list_sessions'), await hive.ask(a, { target: b.id, question: 'Done?' })]
  expect(results[0].text).toContain('Revoke [masked]')
  expect(JSON.stringify([results, hive.host.model.requests.at(-1).allText])).not.toContain(key)
})
