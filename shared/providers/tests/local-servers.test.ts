import { setTimeout as sleep } from 'node:timers/promises'
import { chatEvents, json, serve, streams, writeEvents } from '@dsh-confer/testkit/provider'
import { expect, onTestFinished, test } from 'vitest'
import { startHost } from './fixture.ts'

const says = (delta, reason) => ({ choices: [{ delta, finish_reason: reason }] })
const YES = says({ content: 'Yes' })
const used = (fields) => ({ choices: [], usage: { prompt_tokens: 30, completion_tokens: 7, ...fields } })
const failing = (code) => ({ kind: 'error', failure: { code } })

async function replyTo(reply, entry = {}) {
  const { ask } = await startHost()
  return ask({ ...entry, baseURL: (await serve(reply)).url })
}

test.each([
  [[YES, used(), '[DONE]'], { kind: 'stop' }],
  [[YES, used()], { kind: 'stop' }],
  [[used(), YES], failing('STREAM_CLOSED')],
  [[YES, '[DONE]'], { kind: 'stop' }],
  [[says({ content: 'Yes' }, ''), '[DONE]'], { kind: 'stop' }],
  [[chatEvents({ call: true })[2], '[DONE]'], { kind: 'tool-calls' }],
  [[YES, used({ completion_tokens: 50 }), '[DONE]'], { kind: 'max-tokens' }],
  [[used(), '[DONE]'], failing('EMPTY_RESPONSE')],
  // Some servers send the usage with every chunk, which proves nothing.
  [[{ ...used(), ...YES }], failing('STREAM_CLOSED')],
  [[says({ content: 'It ends with\ndata: [DONE]\n\n' })], failing('STREAM_CLOSED')],
  [[YES, says({}, 'eos')], { kind: 'stop' }],
  [[YES, says({}, 'length')], { kind: 'max-tokens' }],
  [[YES, says({}, 'insufficient_system_resource'), '[DONE]'], failing('STREAM_CLOSED')],
  [[says({}, 'stop')], failing('EMPTY_RESPONSE')],
  [[says({}, 'content_filter')], failing('CONTENT_FILTER')],
])('tells how stream %# ended', async (events, finish) => {
  expect((await replyTo(streams(events), { maxTokens: 50 })).finish).toMatchObject(finish)
})

test('[DONE] ends a reply, even in two pieces on a connection that stays open', async () => {
  const reply = await replyTo(async (response) => {
    await writeEvents(response, [YES, used()])
    response.write('data: [DO')
    await sleep(20)
    response.write('NE]\n\n')
  })
  expect([reply.finish, reply.usage]).toEqual([{ kind: 'stop' }, { inputTokens: 30, outputTokens: 7 }])
})

test.each(['cached_tokens', 'prompt_cache_hit_tokens'])('counts cached input that is given as %s', async (field) => {
  const reply = await replyTo(streams([YES, used({ [field]: 20 }), '[DONE]']))
  expect(reply.usage).toEqual({ inputTokens: 10, cacheReadTokens: 20, outputTokens: 7 })
})

test.each([
  ['LM Studio', json({ error: 'Unexpected endpoint or method. (POST /chat/completions)' })],
  ['Ollama', (response) => response.writeHead(404).end('404 page not found')],
  ['vLLM', json({ detail: 'Not Found' }, 404)],
  ['Open WebUI', json({ detail: 'Method Not Allowed' }, 405)],
  ['a gateway', (response) => response.end('<!doctype html>\n<img src="data:,">')],
])('%s without /v1 is asked once, and the cause names it', async (_name, reply) => {
  const server = await serve(reply)
  const { failure } = await (await startHost()).call({ baseURL: server.url })
  const namesIt = expect.stringMatching(/^[^{<]*\/v1[^{<]*$/)
  expect(failure).toEqual({ cause: 'address', message: namesIt, zh: namesIt })
  expect(server.requests).toHaveLength(1)
})

const LONG = 'Yes. '.repeat(50_000)
const message = { role: 'assistant', content: LONG, reasoning_content: 'Hmm' }

test.each([
  [{}, { choices: [{ message, finish_reason: 'stop' }], usage: { prompt_tokens: 30, completion_tokens: 7 } }],
  [
    { protocol: 'anthropic' },
    {
      type: 'message',
      content: [
        { type: 'thinking', thinking: 'Hmm', signature: 's' },
        { type: 'text', text: LONG },
      ],
      stop_reason: 'end_turn',
      usage: { input_tokens: 30, output_tokens: 7 },
    },
  ],
  [
    { protocol: 'gemini' },
    {
      candidates: [{ content: { parts: [{ text: 'Hmm', thought: true }, { text: LONG }] }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 30, candidatesTokenCount: 7 },
    },
  ],
])('%j: a server that ignores `stream` is asked once, and its answer is read', async (entry, body) => {
  const server = await serve(json(body))
  const result = await (await startHost()).call({ ...entry, baseURL: server.url })
  expect(result.failure).toBeUndefined()
  expect(result).toMatchObject({ text: LONG, reasoning: 'Hmm', usage: { inputTokens: 30, outputTokens: 7 } })
  expect(server.requests).toHaveLength(1)
})

test.each([
  [{ tool_calls: [{ id: 'c1', function: { name: 'read', arguments: '{}' } }] }, 'tool_calls', { kind: 'tool-calls' }],
  [{ content: 'Ye' }, 'length', { kind: 'max-tokens' }],
  [{ content: '' }, 'stop', failing('EMPTY_RESPONSE')],
])('tells how reply %# in one piece ended', async (said, reason, finish) => {
  const reply = await replyTo(json({ choices: [{ message: said, finish_reason: reason }] }))
  expect(reply.finish).toMatchObject(finish)
})

test("silence outlasts the HTTP client's limits, on the process's own dispatcher", async () => {
  // The client's timers tick twice a second.
  const server = await serve(async (response) => {
    await sleep(2000)
    await writeEvents(response, [YES])
    await sleep(2000)
    await streams(['[DONE]'])(response)
  })
  const slot = Symbol.for('undici.globalDispatcher.1')
  await fetch('data:,')
  const original = globalThis[slot]
  onTestFinished(() => void (globalThis[slot] = original))
  const impatient = (globalThis[slot] = new original.constructor({ headersTimeout: 1, bodyTimeout: 1 }))
  let connections = 0
  impatient.on('connect', () => connections++)

  const { call } = await startHost()
  const calling = call({ baseURL: server.url })
  await expect.poll(() => server.requests.length, { timeout: 30_000 }).toBe(1)
  // A request of someone else's, made meanwhile, keeps its limits.
  const silent = await serve(() => {})
  await expect(fetch(silent.url)).rejects.toMatchObject({ cause: { code: 'UND_ERR_HEADERS_TIMEOUT' } })
  expect(await calling).toMatchObject({ ok: true, text: 'Yes' })
  expect([server.requests.length, connections]).toEqual([1, 2])
})
