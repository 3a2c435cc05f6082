import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { startHive } from './hive.ts'
import { calling, questionIn } from './script.ts'

const COPY = { target: 'Beta', question: 'Which port?', via: 'copy' }

test("a copy of a cold session repeats that session's request, and leaves it cold and unchanged", async () => {
  const hive = await startHive({ config: { defaultVia: 'copy' } })
  const b = await hive.session('Beta', { provider: 'second', says: 'The port is 8080' })
  const own = hive.host.model.requests.at(-1)
  await hive.restart()
  const a = await hive.session('Alpha')
  const readLog = () => hive.host.ctx.sessionPersistence.readRaw(b.id)
  const before = await readLog()

  expect(await hive.ask(a, { target: 'Beta', question: 'Which port?' })).toMatchObject({
    via: 'copy',
    answer: 'Re: Which port?',
  })
  const copied = hive.host.model.requests.at(-1)
  expect(copied).toMatchObject({ provider: 'second', model: 'other', system: own.system, tools: own.tools })
  expect(copied.messages.slice(0, own.messages.length)).toEqual(own.messages)
  expect(hive.host.ctx.agents.get(b.id)).toBeUndefined()
  expect(await readLog()).toEqual(before)
  expect((await hive.routes.get('usage')).body.days.at(-1).own.calls).toBe(1)
})

test('a copy answers while its session is in the middle of a tool call', async () => {
  const hive = await startHive({ special: (request) => questionIn(request) && 'It is 8080.' })
  const [a, b] = [await hive.session('Alpha'), await hive.session('Beta')]
  const tool = Promise.withResolvers()
  const calls = hive.host.fakeTool('slow', () => tool.promise)
  const working = hive.host.prompt(b, calling('slow'))
  await until('the tool to start', () => calls.length)

  expect((await hive.ask(a, COPY)).answer).toBe('It is 8080.')
  expect(hive.host.model.requests.at(-1).messages.flatMap(({ toolCalls }) => toolCalls)).toEqual([])
  tool.resolve('done')
  expect((await working).text).toBe('Result: done')
})

test('a copy that calls a tool runs nothing, and is asked again without tools', async () => {
  const special = (request) => questionIn(request) && request.tools.length > 0 && { toolCalls: [{ name: 'write' }] }
  const hive = await startHive({ special })
  const writes = hive.host.fakeTool('write', 'written')
  const a = await hive.session('Alpha')
  await hive.session('Beta')

  expect((await hive.ask(a, COPY)).answer).toBe('Re: Which port?')
  expect(writes).toEqual([])
})

test.each([
  [{ empty: true }, { state: 'error', error: 'no-answer' }],
  [{ error: { status: 401 } }, { state: 'error', note: expect.stringContaining('401') }],
  [
    { text: 'It is', finish: 'max-tokens' },
    { status: 'partial', answer: 'It is' },
  ],
  [{ hang: true }, { state: 'timeout' }],
])('a copy whose model gives %j says so', async (reply, expected) => {
  const hive = await startHive({ special: (request) => questionIn(request) && reply })
  const a = await hive.session('Alpha')
  await hive.session('Beta')

  expect(await hive.ask(a, { ...COPY, waitMs: reply.hang ? 1000 : 60_000 })).toMatchObject(expected)
  await expect.poll(() => hive.host.model.requests.every(({ done }) => done)).toBe(true)
})

test('at the token cap a copy is refused', async () => {
  const hive = await startHive()
  const a = await hive.session('Alpha')
  await hive.session('Beta')
  await hive.routes.post('usage', { perTurn: null, perDay: 0 })

  expect(await hive.ask(a, COPY)).toMatchObject({ ok: false, error: 'token-cap' })
})

test('a copy that the wait ends on names the error that it was repeating, if there was one', async () => {
  const replies = [{ error: { status: 429, retryAfterSeconds: 0.01 } }]
  const hive = await startHive({ special: (request) => questionIn(request) && (replies.shift() ?? { hang: true }) })
  const [a] = [await hive.session('Alpha'), await hive.session('Beta')]

  expect(await hive.ask(a, { ...COPY, waitMs: 3000 })).toMatchObject({ note: expect.stringContaining('HTTP 429') })
  expect(await hive.ask(a, { ...COPY, waitMs: 1000 })).toMatchObject({
    state: 'timeout',
    note: 'No result within 1 s.',
  })
})

test.each(['copy', 'session'])('thinking in the text of an answer via %s stays behind', async (via) => {
  const hive = await startHive({ special: (request) => questionIn(request) && 'Maybe 80.\n</think>\n\nIt is 8080.' })
  const [a] = [await hive.session('Alpha'), await hive.session('Beta')]
  expect((await hive.ask(a, { ...COPY, via })).answer).toBe('It is 8080.')
})
