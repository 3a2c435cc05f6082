import { cpuMsOf, until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { callModel } from '../src/calls/index.ts'
import { Reply } from '../src/calls/request/reply.ts'
import { MAIN, mount, mountOn } from './mount.ts'

const CALL = { purpose: 'probe', route: MAIN, prompt: 'Hello', timeoutMs: 60_000 }
const inOrder =
  (...replies) =>
  () =>
    replies.shift()

test('sends only what was asked for, and records what it cost', async () => {
  const usage = { inputTokens: 10, cacheReadTokens: 5, outputTokens: 2 }
  const { host, runtime } = await mount({ script: () => ({ reasoning: 'hm', text: 'Hi', usage }) })

  expect(await callModel(runtime, CALL)).toMatchObject({ ok: true, text: 'Hi', reasoning: 'hm' })
  expect(Object.keys(host.model.requests[0].raw).toSorted()).toEqual(['messages', 'model', 'provider', 'signal'])
  expect(runtime.ledger.view().value.days.at(-1).own).toEqual({ calls: 1, tokens: 17, cachedTokens: 5 })
})

test('an empty reply is a failure, after one try with a session id', async () => {
  const { host, runtime } = await mount({ script: () => ({ empty: true }) })

  expect((await callModel(runtime, CALL)).failure.cause).toBe('empty')
  expect(host.model.requests.map(({ sessionId }) => sessionId !== undefined)).toEqual([false, true])
})

test('a provider that answers only with a session id gets one from then on', async () => {
  const { host, runtime } = await mount({ script: ({ sessionId }) => (sessionId ? 'Hi' : { empty: true }) })
  const call = { ...CALL, route: { provider: 'second', model: 'other' } }

  expect((await callModel(runtime, call)).text).toBe('Hi')
  expect((await callModel(runtime, call)).text).toBe('Hi')
  expect(host.model.requests).toHaveLength(3)
})

test('a budget spent on reasoning is retried once with less effort', async () => {
  const { host, runtime } = await mount({ script: () => ({ reasoning: 'on and on', finish: 'max-tokens' }) })

  const result = await callModel(runtime, { ...CALL, route: { ...MAIN, reasoningEffort: 'high' } })
  expect(result.failure.cause).toBe('truncated')
  expect(result.usage.outputTokens).toBe(40)
  expect(host.model.requests.map(({ effort }) => effort)).toEqual(['high', 'off'])
})

test('a rate limit is waited out', async () => {
  const { runtime } = await mount({ script: inOrder({ error: { status: 429, retryAfterSeconds: 0.05 } }, 'Hi') })
  expect(await callModel(runtime, CALL)).toMatchObject({ ok: true, text: 'Hi' })
})

test.each([
  ['a lasting rate limit', { status: 429, retryAfterSeconds: 0.01 }, 'rate-limit', 3],
  ['a wait past the deadline', { status: 429, retryAfterSeconds: 3600 }, 'rate-limit', 1],
  ['a refused key', { status: 401 }, 'auth', 1],
])('%s ends with its cause', async (_name, error, cause, attempts) => {
  const { host, runtime } = await mount({ script: () => ({ error }) })

  expect((await callModel(runtime, CALL)).failure.cause).toBe(cause)
  expect(host.model.requests).toHaveLength(attempts)
})

test('a key that the provider echoes is masked', async () => {
  const { runtime } = await mount({
    script: () => ({ error: { status: 401, message: 'Bad key sk-abc123def456ghi789' } }),
  })
  expect((await callModel(runtime, CALL)).failure.message).toBe(
    'The key is missing or was refused. (HTTP 401: Bad key [masked])',
  )
})

test('a stream that is cut keeps its text and is not retried', async () => {
  const { host, runtime } = await mount({ script: () => ({ text: ['one ', 'two'], cut: true }) })

  expect(await callModel(runtime, CALL)).toMatchObject({ ok: false, text: 'one ', failure: { cause: 'cut' } })
  expect(host.model.requests).toHaveLength(1)
})

test('long thinking can be shown at every chunk for little CPU, and a cut loses none of the text', async () => {
  const chunks = ['<think>', ...Array(20_000).fill('hmm '), '</think>', 'one ', 'two']
  const reply = new Reply()
  const ms = cpuMsOf(() => {
    for (const text of chunks) {
      reply.push({ type: 'text-delta', index: 0, text })
      void reply.text
    }
  })
  expect(ms).toBeLessThan(3000)

  const { runtime } = await mount({ script: () => ({ text: ['x'.repeat(10_000), 'y'], hang: true }) })
  const stop = new AbortController()
  const onChunk = (chunk, soFar) => soFar.text && chunk.text === 'y' && stop.abort()
  expect((await callModel(runtime, { ...CALL, signal: stop.signal, onChunk })).text).toMatch(/xy$/)
})

test('a call that hangs times out', async () => {
  const { runtime } = await mount({ script: () => ({ hang: true }) })
  expect((await callModel(runtime, { ...CALL, timeoutMs: 50 })).failure.cause).toBe('timeout')
})

test('unloading stops a call and waits for it', async () => {
  const { host, runtime, fiber } = await mount({ script: () => ({ hang: true }) })
  const pending = callModel(runtime, CALL)
  await until('the call', () => host.model.requests[0])

  await fiber.dispose()
  expect(host.model.requests[0].aborted).toBe(true)
  expect((await pending).failure.cause).toBe('stopped')
  expect((await mountOn(host)).runtime.ledger.view().value.days.at(-1).own.calls).toBe(1)
})

test('a cap set through one plugin holds for another, Turn by Turn and for the day', async () => {
  const { host, runtime: first } = await mount()
  const { runtime: second } = await mountOn(host, { name: 'other' })
  const inTurn = (turn) => ({ ...CALL, chargeTo: { sessionId: 's', turn } })
  first.ledger.setCaps({ perTurn: 100, perDay: 200 })

  expect((await callModel(first, inTurn(1))).ok).toBe(true)
  expect((await callModel(second, inTurn(1))).failure).toMatchObject({
    cause: 'token-cap',
    message: expect.stringContaining('per Turn'),
  })
  expect((await callModel(second, inTurn(2))).ok).toBe(true)
  expect((await callModel(second, inTurn(3))).failure.message).toContain('per day')
  expect(second.ledger.view().value.days.at(-1)).toMatchObject({ own: { tokens: 120 }, all: { tokens: 240 } })
})

test('a reply that never ends is cut off, and not asked for again', async () => {
  const { host, runtime } = await mount({ script: () => ({ text: Array(3).fill('x'.repeat(400_000)), hang: true }) })

  expect((await callModel(runtime, CALL)).failure.message).toBe('The reply is longer than a million characters.')
  expect(host.model.requests).toHaveLength(1)
})
