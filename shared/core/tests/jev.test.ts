import { once } from 'node:events'
import { createServer } from 'node:http'
import { json as readJson } from 'node:stream/consumers'
import z from '@deepseek-ai/schemastery'
import { startServices, until } from '@dsh-confer/testkit'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { askJev, jevFields } from '../src/calls/index.ts'
import { findEndpoint } from '../src/calls/jev/endpoint.ts'
import { Runtime } from '../src/plugin/index.ts'

afterEach(() => vi.unstubAllEnvs())

const KEY = 'planted-jev-key'
const Config = z.object(jevFields)
const questions = {
  risky: { type: 'noul', instructions: 'Is it risky?' },
  domain: { type: 'choice', instructions: 'Which field?', criteria: { medical: 'Health', code: 'Software' } },
}
const answers = {
  risky: { type: 'noul', noul: 0.9 },
  domain: { type: 'choice', choice: 'medical', confidence: 0.8, probabilities: { medical: 0.8, code: 0.2 } },
}
const GOOD = { body: { model: 'jev-1.13.0', answers, usage: { input_tokens: 120, output_tokens: 4 } } }
const SILENCE = {}

/** A loopback Jev that gives these replies in turn, and the last one ever after. */
async function start(...replies) {
  const requests = []
  const server = createServer(async (request, response) => {
    const seen = { url: request.url, headers: request.headers, body: await readJson(request), closed: false }
    response.on('close', () => (seen.closed = true))
    const { status = 200, headers, body } = replies[requests.push(seen) - 1] ?? replies.at(-1)
    if (body) response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const services = await startServices()
  onTestFinished(async () => {
    await services.dispose()
    server.closeAllConnections()
    server.close()
  })

  const runtime = new Runtime(services.ctx, 'test')
  const baseURL = `http://127.0.0.1:${server.address().port}/api/alpha/decisions`
  const ask = ({ config = {}, ...call } = {}) =>
    askJev(runtime, {
      config: Config({ baseURL, apiKey: KEY, timeoutMs: 50_000, ...config }),
      purpose: 'gate',
      state: 'Is warfarin safe with ibuprofen?',
      questions,
      ...call,
    })
  return { ask, requests, runtime, today: () => runtime.ledger.view().value.days.at(-1).own }
}

test.each(['typesafe', 'openrouter'])('asks typed questions on %s, and records the call', async (provider) => {
  const { ask, requests, today } = await start(GOOD)
  const result = await ask({ config: { provider } })

  expect(result.value).toEqual({ risky: { noul: 0.9 }, domain: { choice: 'medical', confidence: 0.8 } })
  expect(requests).toMatchObject([{ url: '/api/alpha/decisions', headers: { authorization: `Bearer ${KEY}` } }])
  expect(requests[0].body).toEqual({ model: 'jev-latest', state: 'Is warfarin safe with ibuprofen?', questions })
  expect(today()).toMatchObject({ calls: 1, tokens: 124 })
})

test.each([
  ['typesafe', 'TYPESAFE_API_KEY', 'https://api.typesafe.ai/v1/systemone'],
  ['openrouter', 'OPENROUTER_API_KEY', 'https://openrouter.ai/api/v1/systemone'],
])('%s has its own address and variable, which no other address gets', async (provider, variable, url) => {
  vi.stubEnv(variable, KEY)
  const { ask, requests, runtime, today } = await start(GOOD)
  expect((await findEndpoint(runtime.ctx, Config({ provider }))).value).toEqual({ url, key: KEY, model: 'jev-latest' })

  expect((await ask({ config: { provider, apiKey: '' } })).failure.cause).toBe('auth')
  expect([requests.length, today().calls]).toEqual([0, 0])
})

test('apiKeyEnv wins over apiKey', async () => {
  vi.stubEnv('MY_JEV_KEY', 'from-variable')
  const { ask, requests } = await start(GOOD)
  await ask({ config: { apiKeyEnv: 'MY_JEV_KEY' } })
  expect(requests[0].headers.authorization).toBe('Bearer from-variable')
})

test('leaves out an answer that does not fit its question', async () => {
  const { ask } = await start({ body: { answers: { ...answers, domain: { choice: 'legal', confidence: 1 } } } })
  expect((await ask()).value).toEqual({ risky: { noul: 0.9 } })
})

test.each([
  [{ body: { answers: { risky: { noul: 7 } } } }, 'unreadable', 1],
  [{ body: 'Sign in' }, 'unreadable', 1],
  [{ status: 401, body: { error: `Bad key ${KEY}` } }, 'auth', 1],
  [{ status: 429, headers: { 'retry-after': '0' }, body: {} }, 'rate-limit', 2],
  [{ status: 307, headers: { location: '/elsewhere' }, body: {} }, 'error', 1],
  [{ body: { answers, padding: 'x'.repeat(2 ** 20) } }, 'error', 2],
])('names the cause of failure %#', async (reply, cause, attempts) => {
  const { ask, requests, today } = await start(reply)
  const { failure } = await ask()
  expect(failure.cause).toBe(cause)
  expect(failure.message).not.toContain(KEY)
  expect([requests.length, today().calls]).toEqual([attempts, 1])
})

test('masks credentials and bounds the state, sparing its short parts', async () => {
  const secret = `sk-${'a1'.repeat(16)}`
  const { ask, requests } = await start(GOOD)
  await ask({
    state: { context: '长'.repeat(100_000), question: `Is ${secret} valid?` },
    questions: { ...questions, pick: { type: 'choice', instructions: 'Who?', criteria: { a: `Knows ${secret}` } } },
  })
  const { body } = requests[0]
  expect(JSON.stringify(body)).not.toContain(secret)
  expect(body.state.question).toBe('Is [masked] valid?')
  expect(body.state.context.length).toBeGreaterThan(7900)
  expect(Object.values(body.state).join('').length).toBeLessThanOrEqual(8000)
})

test('refuses a question that is too large', async () => {
  const { ask, requests } = await start(GOOD)
  const criteria = Object.fromEntries(Array.from({ length: 20 }, (_, index) => [`s${index}`, 'x'.repeat(900)]))
  const result = await ask({ questions: { pick: { type: 'choice', instructions: 'Who?', criteria } } })
  expect(result.failure.message).toContain('12000 characters')
  expect(requests).toEqual([])
})

test('sends nothing once the token cap is reached', async () => {
  const { ask, requests, runtime } = await start(GOOD)
  runtime.ledger.setCaps({ perTurn: 100, perDay: null })
  const chargeTo = { sessionId: 's', turn: 1 }
  await ask({ chargeTo })
  expect((await ask({ chargeTo })).failure.cause).toBe('token-cap')
  expect(requests).toHaveLength(1)
})

test('ends at its deadline', async () => {
  const { ask } = await start(SILENCE)
  expect((await ask({ config: { timeoutMs: 200 } })).failure.cause).toBe('timeout')
})

test('closes the request on Stop', async () => {
  const { ask, requests } = await start(SILENCE)
  const stop = new AbortController()
  const asking = ask({ signal: stop.signal })
  await until('the request', () => requests.length)
  stop.abort()
  expect((await asking).failure.cause).toBe('stopped')
  await until('the connection to close', () => requests[0].closed)
})
