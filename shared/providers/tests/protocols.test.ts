import { callModel, runChild } from '@dsh-confer/core/calls'
import { until } from '@dsh-confer/testkit'
import {
  chatEvents,
  firstHalf,
  geminiEvents,
  json,
  KEY,
  messagesEvents,
  responsesEvents,
  serve,
  streams,
  writeEvents,
} from '@dsh-confer/testkit/provider'
import { afterEach, describe, expect, test, vi } from 'vitest'
import { startHost } from './fixture.ts'

afterEach(() => vi.unstubAllEnvs())

const INPUT = { path: 'a.txt' }

const messagesRound = (signature) => ({
  messages: [
    { role: 'user' },
    {
      role: 'assistant',
      content: [
        { type: 'thinking', thinking: 'Thinking.', signature },
        { type: 'tool_use', id: 'call_1', name: 'read', input: INPUT },
      ],
    },
    { role: 'user', content: [{ type: 'tool_result', tool_use_id: 'call_1', content: 'file text' }] },
  ],
})

const PROTOCOLS = [
  {
    name: 'Chat Completions',
    entry: { protocol: 'openai' },
    events: chatEvents,
    path: '/chat/completions',
    auth: { authorization: `Bearer ${KEY}` },
    unconfigured: ['messages', 'model', 'stream', 'stream_options'],
    sampling: { temperature: 0.2, max_tokens: 900 },
    round: {
      messages: [
        { role: 'system', content: 'You advise.' },
        { role: 'user' },
        {
          reasoning_content: 'Thinking.',
          reasoning_details: [{ type: 'reasoning.text', text: 'Thinking.', signature: 'sig' }],
          tool_calls: [{ id: 'call_1', function: { name: 'read', arguments: JSON.stringify(INPUT) } }],
        },
        { role: 'tool', tool_call_id: 'call_1', content: 'file text' },
      ],
    },
  },
  {
    name: 'Responses',
    entry: { provider: 'openai', model: 'gpt-5.6' },
    events: responsesEvents,
    path: '/responses',
    auth: { authorization: `Bearer ${KEY}` },
    unconfigured: ['include', 'input', 'model', 'store', 'stream'],
    sampling: { max_output_tokens: 900, store: false },
    round: {
      input: [
        { content: 'You advise.' },
        { role: 'user' },
        { type: 'reasoning', encrypted_content: 'sig' },
        { type: 'function_call', call_id: 'call_1', name: 'read' },
        { type: 'function_call_output', call_id: 'call_1', output: 'file text' },
      ],
    },
  },
  {
    name: 'Messages with x-api-key',
    entry: { protocol: 'anthropic', model: 'claude-sonnet-4-5' },
    events: messagesEvents,
    path: '/v1/messages',
    auth: { 'x-api-key': KEY },
    unconfigured: ['max_tokens', 'messages', 'model', 'stream'],
    sampling: { temperature: 0.2, max_tokens: 900 },
    round: messagesRound('sig'),
  },
  {
    name: 'Messages with Bearer, from a server that signs nothing',
    entry: { protocol: 'anthropic', authMode: 'bearer' },
    events: (options = {}) => messagesEvents({ ...options, signed: false }),
    path: '/v1/messages',
    auth: { authorization: `Bearer ${KEY}` },
    unconfigured: ['max_tokens', 'messages', 'model', 'stream'],
    sampling: { temperature: 0.2, max_tokens: 900 },
    round: messagesRound(''),
  },
  {
    name: 'Gemini',
    entry: { protocol: 'gemini', model: 'gemini-3-flash-preview' },
    events: geminiEvents,
    path: '/v1beta/models/gemini-3-flash-preview:streamGenerateContent?alt=sse',
    auth: { 'x-goog-api-key': KEY },
    unconfigured: ['contents', 'generationConfig'],
    sampling: { generationConfig: { temperature: 0.2, maxOutputTokens: 900 } },
    round: {
      contents: [
        { role: 'user' },
        {
          role: 'model',
          parts: [{ thought: true }, { functionCall: { name: 'read', args: INPUT }, thoughtSignature: 'sig' }],
        },
        { role: 'user', parts: [{ functionResponse: { name: 'read', response: { content: 'file text' } } }] },
      ],
    },
  },
]

describe.each(PROTOCOLS)('$name', ({ entry: fields, events, path, auth, unconfigured, sampling, round }) => {
  async function start(...replies) {
    const server = await serve(...replies)
    return { ...(await startHost()), server, entry: { ...fields, baseURL: server.url, apiKey: KEY } }
  }

  test('streams reasoning and text before the reply has ended', async () => {
    const seen = Promise.withResolvers()
    const half = firstHalf(events())
    const { route, stream, entry } = await start(async (response) => {
      await writeEvents(response, half)
      await seen.promise
      await streams(events().slice(half.length))(response)
    })
    const reply = await stream(await route(entry), (chunk) => chunk.type === 'text-delta' && seen.resolve())

    expect(reply.finish).toEqual({ kind: 'stop' })
    expect(reply.blocks()).toEqual([
      { type: 'reasoning', text: 'Thinking.' },
      { type: 'text', text: 'Use a lock.' },
    ])
    expect(reply.usage).toEqual({ inputTokens: 10, cacheReadTokens: 20, outputTokens: 7 })
  })

  test('sends the key in one header, and only the options that are configured', async () => {
    const { ask, server, entry } = await start(streams(events()))
    await ask(entry)
    await ask({ ...entry, temperature: 0.2, maxTokens: 900 })

    const [plain, tuned] = server.requests
    expect(plain.url).toBe(path)
    expect(Object.entries(plain.headers).filter(([, value]) => value.includes(KEY))).toEqual(Object.entries(auth))
    expect(plain.headers['user-agent']).toContain('deepseek-harness/')
    expect(Object.keys(plain.body).sort()).toEqual(unconfigured)
    expect(plain.body.generationConfig ?? {}).toEqual({})
    expect(tuned.body).toMatchObject(sampling)
  })

  test('runs a tool round as a child agent, and hands the reasoning back', async () => {
    const { services, runtime, route, server, entry } = await start(streams(events({ call: true })), streams(events()))
    const calls = services.fakeTool('read', 'file text', { path: { type: 'string' } })
    const result = await runChild(runtime, {
      parent: await services.createAgent(),
      provider: 'spawn',
      label: 'advisor',
      purpose: 'advisor',
      system: 'You advise.',
      prompt: [{ type: 'text', text: 'How?' }],
      route: await route(entry),
      tools: { allows: () => true },
      timeoutMs: 50_000,
    })

    expect(result).toMatchObject({ ok: true, text: 'Use a lock.' })
    expect(calls).toEqual([INPUT])
    expect(JSON.stringify(server.requests[0].body.tools)).toContain('The read tool.')
    expect(server.requests[1].body).toMatchObject(round)
  })

  test('reports a refused key without repeating it', async () => {
    const error = { type: 'authentication_error', code: 401, status: 'UNAUTHENTICATED', message: `Bad key ${KEY}` }
    const { ask, entry } = await start(json({ type: 'error', error }, 401))
    expect((await ask(entry)).finish).toEqual({
      kind: 'error',
      failure: { code: 'AUTH', status: 401, message: 'Bad key [key]' },
    })
  })

  test('passes Retry-After on, and leaves retrying to the caller', async () => {
    const { ask, server, entry } = await start(json({ detail: 'Slow down' }, 429, { 'retry-after': '3' }))
    expect((await ask(entry)).finish.failure).toEqual({
      code: 'RATE_LIMIT',
      status: 429,
      providerRetryAfterMs: 3000,
      message: expect.stringContaining('Slow down'),
    })
    expect(server.requests).toHaveLength(1)
  })

  test.each(['end', 'destroy'])('keeps the text of a stream that the server cuts with %s', async (how) => {
    const seen = Promise.withResolvers()
    const { runtime, route, entry } = await start(async (response) => {
      await writeEvents(response, firstHalf(events()))
      await seen.promise
      response[how]()
    })
    const onChunk = (chunk) => chunk.type === 'text-delta' && seen.resolve()
    const call = { purpose: 'advisor', route: await route(entry), prompt: 'How?', timeoutMs: 50_000, onChunk }
    expect(await callModel(runtime, call)).toMatchObject({ ok: false, text: 'Use ', failure: { cause: 'cut' } })
  })

  test('takes a web page served with status 200 for a wrong address, and asks once', async () => {
    const { call, server, entry } = await start((response) => response.end('<html>Sign in</html>'))
    expect((await call(entry)).failure).toMatchObject({ cause: 'address', message: expect.not.stringContaining('<') })
    expect(server.requests).toHaveLength(1)
  })

  test('follows no redirect', async () => {
    const elsewhere = await serve(streams(events()))
    const { ask, entry } = await start(json({}, 307, { location: elsewhere.url }))
    expect((await ask(entry)).finish.failure).toMatchObject({ code: 'WRONG_ADDRESS', status: 307 })
    expect(elsewhere.requests).toEqual([])
  })

  test('closes the connection on Stop', async () => {
    let closed = false
    const { route, stream, entry } = await start((response) => {
      response.on('close', () => (closed = true))
      return writeEvents(response, firstHalf(events()))
    })
    const stop = new AbortController()
    const request = { ...(await route(entry)), signal: stop.signal }
    const reply = await stream(
      request,
      (chunk) => chunk.type === 'text-delta' && stop.abort(Object.freeze({ kind: 'user' })),
    )
    expect(reply.finish.kind).toBe('aborted')
    await until('the connection to close', () => closed)
  })

  test("does not lend a keyless server the SDK's environment key", async () => {
    for (const name of [
      'OPENAI_API_KEY',
      'ANTHROPIC_API_KEY',
      'ANTHROPIC_AUTH_TOKEN',
      'GOOGLE_GENERATIVE_AI_API_KEY',
    ]) {
      vi.stubEnv(name, KEY)
    }
    const { ask, server, entry } = await start(streams(events()))
    expect((await ask({ ...entry, apiKey: undefined })).finish).toEqual({ kind: 'stop' })
    expect(JSON.stringify(server.requests)).not.toContain(KEY)
  })
})

test('reads the messages of DSH 0.2', async () => {
  const server = await serve(streams(chatEvents()))
  const { route, stream } = await startHost()
  const content = (text) => [{ type: 'text', text }]
  const call = { type: 'tool-call', id: 'c1', name: 'read', arguments: '{}' }
  const messages = [
    { role: 'system', content: content('You advise.'), source: { kind: 'system-prompt' } },
    { role: 'user', content: content('How?'), source: { kind: 'user' } },
    { role: 'assistant', content: [call], source: { kind: 'model', provider: 'p', model: 'm' } },
    { role: 'tool', toolCallId: 'c1', content: content('file text'), source: { kind: 'tool', callId: 'c1' } },
  ]
  await stream({ ...(await route({ baseURL: server.url })), messages })
  expect(server.requests[0].body.messages).toMatchObject([
    { role: 'system', content: 'You advise.' },
    { role: 'user', content: 'How?' },
    { role: 'assistant', tool_calls: [{ id: 'c1' }] },
    { role: 'tool', tool_call_id: 'c1', content: 'file text' },
  ])
})
