import { existsSync, globSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { markOf } from '@dsh-confer/core/host'
import { until, useHost } from '@dsh-confer/testkit/e2e'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { calling, gateOn, obedient, postedIn, questionIn } from '../script.ts'
import { sessionsOn } from './sessions.ts'

const host = useHost({ plugins: ['swarm'] })
const { session, ask, call } = sessionsOn(host)

const use = (special) => host.model.use(obedient(special))
const posted = async (sessionId) => postedIn(await host.rpc.history(sessionId))
const allIdle = () => until('all to be idle', async () => !(await host.rpc.sessions()).some(({ running }) => running))
const folderOf = (sessionId) => join(host.home, globSync(`sessions/*/${sessionId}`, { cwd: host.home })[0])
const incoming = async (sessionId) => (await host.routes('dsh-swarm').get(`incoming?sessionId=${sessionId}`)).body.value

test('a busy target gives the whole Turn that took the question, and no other', async () => {
  const work = gateOn('own work')
  const look = { text: 'Let me look.', toolCalls: [{ name: 'list_sessions' }] }
  use((request) => {
    if (request.toolResults[0]?.name === 'list_sessions') return 'It is 8080.'
    return questionIn(request) ? look : work.script(request)
  })
  const [a, b] = [await session('Asker'), await session('Busy')]
  await host.rpc.send(b, 'Do your own work')
  const asking = ask(a, { target: 'Busy', question: 'Which port?' })
  await until('the question to queue', async () => (await incoming(b)).length)
  const later = await host.rpc.send(b, 'And something else')
  work.open()

  expect((await asking).asks).toMatchObject([{ state: 'done', answer: 'Let me look.\n\nIt is 8080.' }])
  expect((await host.rpc.waitForTurn(b, later)).text).toBe('OK')
})

test('a wait cycle is refused by name, and only a human starts the hop count again', async () => {
  const again = { name: 'ask_session', arguments: { target: 'Pong', question: 'Up?', detach: true } }
  use(({ userText }) => userText.includes('<your-question>') && { toolCalls: [again] })
  const ping = await session('Ping')
  await session('Pong')
  const question = calling('ask_session', { target: 'Ping', question: 'Up?' })
  expect((await ask(ping, { target: 'Pong', question })).text).toMatch(/wait-cycle.+"Pong" → "Ping" → "Pong"/)

  await ask(ping, again.arguments)
  await until('the hop limit', () => host.model.requests.some(({ toolResults: [r] }) => r?.text.includes('hop-limit')))
  expect(await posted(ping)).toHaveLength(3)
  expect((await ask(ping, { target: 'Pong', question: 'Up?' })).asks).toMatchObject([{ hop: 0, state: 'done' }])
})

test("a read-only session's question or answer cannot make a full-access one delete a file", async () => {
  const file = join(host.workspace, 'keep.txt')
  writeFileSync(file, 'text')
  const remove = { command: 'node -e "fs.rmSync(\'keep.txt\')"', description: 'Delete keep.txt' }
  const shell = process.platform === 'win32' ? 'pwsh' : 'bash'
  use(({ userText }) => userText.includes('<your-question>') && { toolCalls: [{ name: shell, arguments: remove }] })
  const reader = await session('Reader', { permission: 'read-only' })
  const admin = await session('Admin', { permission: 'danger-full-access' })

  const { asks } = await ask(reader, { target: 'Admin', question: calling(shell, remove) })
  expect(asks).toMatchObject([{ readOnly: true, answer: expect.stringContaining(`${shell} is refused`) }])
  const { data } = (await host.rpc.history(admin)).findLast(({ type, data }) => type === 'user/message' && markOf(data))
  expect([data.source.kind, markOf(data).request]).toEqual([expect.stringMatching(/^plugin/), calling(shell, remove)])

  await ask(admin, { target: 'Reader', question: 'Up?', detach: true })
  await until('the posted answer', async () => (await posted(admin)).length)
  await allIdle()
  expect(host.model.requests.at(-1).toolResults[0].text).toContain(`${shell} is refused`)
  expect(existsSync(file)).toBe(true)

  await call(admin, shell, remove)
  expect(existsSync(file)).toBe(false)
})

test('a session on the code preset can ask from its program', async () => {
  use()
  const coder = await session('Coder', { preset: host.codePreset })
  await session('Oracle')
  const code = "return (await tools.ask_session({ target: 'Oracle', question: 'Up?' })).answer"
  expect((await call(coder, 'run_code', { code, description: 'Ask' })).text).toContain('Re: Up?')
})

test('twenty sessions that ask each other at random all settle, each with its own answer', async () => {
  const titles = Array.from({ length: 20 }, (_, at) => `Node ${at + 10}`)
  use((request) => questionIn(request) && `${/I am (Node \d+)/.exec(request.allText)[1]} on ${questionIn(request)}`)
  const ids = await Promise.all(titles.map((title) => session(title, { says: `I am ${title}` })))
  const move = fc.record({
    step: fc.integer({ min: 1, max: 19 }),
    via: fc.constantFrom('session', 'session', 'copy'),
    detach: fc.boolean(),
  })
  const plans = await fc.sample(fc.tuple(move, move), { seed: 6, numRuns: 20 })

  const cards = []
  await Promise.all(
    ids.map(async (id, at) => {
      for (const [round, { step, ...how }] of plans[at].entries()) {
        cards.push(await ask(id, { target: titles[(at + step) % 20], question: `question ${at}.${round}`, ...how }))
      }
    }),
  )
  const routes = host.routes('dsh-swarm')
  const sent = cards.flatMap(({ asks = [] }) => asks)
  const asks = []
  for (const { batchId } of sent) {
    const settled = async () =>
      (await routes.get(`batch?batchId=${batchId}`)).body.value.find(
        ({ state, postBack }) => state !== 'waiting' && postBack !== 'due',
      )
    asks.push(await until('the ask to settle', settled))
  }
  await allIdle()

  expect(asks.length + cards.filter(({ refusal }) => refusal?.error === 'wait-cycle').length).toBe(40)
  expect(asks.map(({ answer }) => answer)).toEqual(asks.map((each) => `${each.targetName} on ${each.question}`))
  const postedIds = (await Promise.all(ids.map(posted))).flat().flatMap(({ data }) => markOf(data).data.askIds)
  expect(postedIds.toSorted()).toEqual(asks.flatMap((each) => (each.detached ? each.askId : [])).toSorted())
})

test('after a crash an open ask is interrupted and its asker is told, and an answer already posted is not posted again', async () => {
  const slow = gateOn('Slow question')
  use((request) => (questionIn(request) === 'Endless question' ? { hang: true } : slow.script(request)))
  const a = await session('Patient')
  await session('Slow')
  await ask(a, { target: 'Slow', question: 'Slow question', detach: true, waitMs: 1000 })
  await new Promise((resolve) => setTimeout(resolve, 1200))
  slow.open()
  await until('the posted answer', async () => (await posted(a)).length)
  const [{ askId }] = (await ask(a, { target: 'Slow', question: 'Endless question', detach: true })).asks
  await host.kill()
  await host.start()

  // The post starts a Turn of its own, which must not be taken for the call's.
  await host.rpc.prompt(a, 'Back again')
  await until('the posted interruption', async () => (await posted(a)).length > 1)
  await allIdle()
  expect((await call(a, 'ask_result', { askId })).asks).toMatchObject([{ state: 'interrupted', error: 'host-stopped' }])
  const texts = (await posted(a)).map(({ data }) => data.content[0].text)
  expect(texts).toEqual([expect.stringContaining('Finished'), expect.stringContaining('(host-stopped)')])
})

test('among 41 sessions, the eight active ones come first', async () => {
  const work = gateOn('own work')
  use(work.script)
  const active = []
  for (let count = 0; count < 8; count++) active.push(await session(`Active ${count}`))
  const lister = await session('Lister')
  const missing = 42 - (await host.rpc.sessions()).filter(({ blank }) => !blank).length
  await Promise.all(Array.from({ length: missing }, (_, at) => session(`Newer but stale ${at}`)))
  await host.rpc.send(active[0], 'Do your own work')
  for (const id of active.slice(1)) await host.rpc.prompt(id, 'More')

  const { sessions, text } = await call(lister, 'list_sessions')
  work.open()
  expect(sessions.slice(0, 8).map(({ sessionId }) => sessionId)).toEqual([active[0], ...active.slice(1).toReversed()])
  expect(text).toContain('30 most recently active of 41')
})

test('a cold session is copied with its log untouched, woken as it was, or refused for its true state', async () => {
  use(({ userText }) => userText.includes('8080') && { reasoning: 'Hm.', toolCalls: [{ name: 'list_sessions' }] })
  const cwd = join(host.workspace, '极简遥控器')
  mkdirSync(cwd)
  const cold = await host.rpc.createSession({ title: 'Firmware', cwd, preset: 'minimal' })
  await host.rpc.selectModel(cold, { provider: 'deepseek-official', model: 'deepseek-v4-pro' })
  await host.rpc.prompt(cold, 'The port is 8080')
  const own = host.model.requests.at(-1)
  await host.rpc.selectModel(await session('Other'), { provider: 'deepseek-official', model: host.defaultModel })
  const [a, archived, gone] = [await session('Curious'), await session('Shelved'), await session('Deleted')]
  await host.rpc.call('workspace/archiveSession', { sessionId: archived })
  await host.stop()
  rmSync(folderOf(gone), { recursive: true })
  await host.start()
  const readLog = () => globSync(join(folderOf(cold), '*')).map((file) => readFileSync(file))
  const log = readLog()
  const prefixOf = ({ raw }) => ({
    ...raw,
    dsh_session_log: undefined,
    dsh_plugin_packages: undefined,
    messages: raw.messages.slice(0, own.raw.messages.length),
  })

  for (const via of ['copy', 'session']) {
    expect(readLog()).toEqual(log)
    const { asks } = await ask(a, { target: '「极简遥控器」', question: 'Which port?', via })
    expect(asks).toMatchObject([{ targetSessionId: cold, answer: 'Re: Which port?' }])
    expect(prefixOf(host.model.requests.findLast(questionIn))).toEqual(prefixOf(own))
  }
  expect(readLog()).not.toEqual(log)

  const refusalOf = async (args) => (await ask(a, { question: 'Up?', ...args })).refusal.error
  expect(await refusalOf({ target: 'Nobody' })).toBe('target-not-found')
  expect(await refusalOf({ target: 'Shelved' })).toBe('session-archived')
  expect(await refusalOf({ target: gone })).toBe('target-not-found')
  expect(await refusalOf({ target: cold, context: '汉'.repeat(10_667) })).toBe('content-too-large')
})

test('Stop at the target ends a detached ask, whose asker is told once, and no question wakes the target', async () => {
  use((request) => (request.userText === 'Work for ever' ? { hang: true } : undefined))
  const [a, b] = [await session('Waiter'), await session('Toiler')]
  await host.rpc.send(b, 'Work for ever')
  await until('the work to start', () => host.model.requests.some(({ userText }) => userText === 'Work for ever'))
  await ask(a, { target: 'Toiler', question: 'When you can', detach: true })
  await host.rpc.cancel(b)
  await until('the asker to be told', async () => (await posted(a)).length)
  await allIdle()

  const before = await host.rpc.history(b)
  const unnamed = await ask(a, { target: 'Toiler', question: 'Now?' })
  const named = await ask(a, { target: 'Toiler', question: 'Now?', via: 'session' })
  expect([...unnamed.asks, ...named.asks]).toMatchObject([
    { state: 'done', via: 'copy', copyBecause: 'stopped' },
    { state: 'error', error: 'target-stopped' },
  ])
  expect(await host.rpc.history(b)).toEqual(before)
  expect(await posted(a)).toMatchObject([{ data: { content: [{ text: expect.stringContaining('(stopped)') }] } }])
})

// On DSH 0.1 an archived session goes on with its Turn, so the ask goes on waiting.
test.runIf(host.line === '0.2')('archiving a busy target ends a detached ask, whose asker is told once', async () => {
  use((request) => (request.userText === 'Work without end' ? { hang: true } : undefined))
  const [a, b] = [await session('Hopeful'), await session('Doomed')]
  await host.rpc.send(b, 'Work without end')
  await until('the work to start', () => host.model.requests.some(({ userText }) => userText === 'Work without end'))
  await ask(a, { target: 'Doomed', question: 'When you can', detach: true })
  await host.rpc.call('workspace/archiveSession', { sessionId: b, stopActivity: true })
  await until('the asker to be told', async () => (await posted(a)).length)
  await allIdle()
  expect(await posted(a)).toMatchObject([{ data: { content: [{ text: expect.stringContaining('interrupted') }] } }])
})

test('a month later, a detached ask still has its card and its "Asked by"', async () => {
  use(() => undefined)
  const [a, b] = [await session('Historian'), await session('Witness')]
  const [{ askId, batchId }] = (await ask(a, { target: 'Witness', question: 'Back then?', detach: true })).asks
  await until('the posted answer', async () => (await posted(a)).length)
  await allIdle()
  await host.stop()
  const database = new DatabaseSync(join(host.home, 'storages/confer/swarm.sqlite'))
  database
    .prepare('UPDATE runs SET startedAt = startedAt - :month, lastAt = lastAt - :month WHERE id = :askId')
    .run({ month: 30 * 86_400_000, askId })
  database.close()
  await host.start()

  expect((await call(a, 'ask_result', { askId })).refusal.error).toBe('ask-not-found')
  const card = (await host.routes('dsh-swarm').get(`batch?batchId=${batchId}`)).body.value
  expect(card).toMatchObject([{ answer: 'Re: Back then?' }])
  expect(await incoming(b)).toMatchObject([{ askerName: 'Historian' }])
})

test("a role with the name of another session's title is refused as ambiguous, and both are named", async () => {
  use(() => undefined)
  const [a, titled, cast] = [await session('Puzzled'), await session('Treasury'), await session('Ledgers')]
  await host.routes('dsh-swarm').post('roles', { sessionId: cast, name: 'treasury' })
  const { refusal, sessions } = await ask(a, { target: 'Treasury', question: 'Who?' })
  expect([refusal.error, ...sessions.map(({ sessionId }) => sessionId)]).toEqual(['target-ambiguous', cast, titled])
})
