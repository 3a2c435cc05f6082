import { chatEvents, json, messagesEvents, responsesEvents, serve, streams } from '@dsh-confer/testkit/provider'
import { expect, test } from 'vitest'
import { startHost } from './fixture.ts'

const refuse = (message, status = 400) => json({ error: { message } }, status)
const answer = (response, request) => streams(request.url === '/responses' ? responsesEvents() : chatEvents())(response)

test.each([
  {
    name: 'Off, on OpenRouter',
    entry: { provider: 'openrouter', reasoningEffort: 'off' },
    refusal: refuse('Reasoning is mandatory for this endpoint and cannot be disabled.'),
    isTaken: ({ body }) => body.reasoning.effort === 'low',
  },
  {
    name: 'Off, on Bailian',
    entry: { provider: 'bailian', thinking: 'disabled' },
    refusal: refuse('The value of the enable_thinking parameter is restricted to True.'),
    isTaken: ({ body }) => body.enable_thinking && body.thinking_budget === 1024,
  },
  {
    name: 'an effort, on Ollama',
    entry: { reasoningEffort: 'high' },
    refusal: refuse('"some-model" does not support thinking'),
    isTaken: ({ body }) => !('reasoning_effort' in body),
  },
  {
    name: 'a temperature, on Kimi',
    entry: { provider: 'moonshot', model: 'kimi-k2.5', temperature: 0.2, thinking: 'enabled' },
    refusal: refuse('invalid temperature: only 1 is allowed for this model'),
    isTaken: ({ body }) => !('temperature' in body) && body.thinking.type === 'enabled',
  },
  {
    name: 'max_tokens, for a model under another name',
    entry: { maxTokens: 900 },
    refusal: refuse("Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."),
    isTaken: ({ body }) => body.max_completion_tokens === 900 && !('max_tokens' in body),
  },
  {
    name: 'stream_options, on a strict server',
    entry: {},
    refusal: json({ detail: [{ loc: ['body', 'stream_options'], msg: 'Extra inputs are not permitted' }] }, 422),
    isTaken: ({ body }) => !('stream_options' in body),
  },
  {
    name: 'Chat, for a model that we do not know',
    entry: {},
    refusal: refuse('This model is only supported in v1/responses and not in v1/chat/completions.', 404),
    isTaken: ({ url }) => url === '/responses',
  },
  {
    name: 'a summary, for an unverified organization',
    entry: { provider: 'openai', model: 'o3-pro', reasoningEffort: 'high' },
    refusal: refuse('Your organization must be verified to generate reasoning summaries.'),
    isTaken: ({ body }) => body.reasoning.effort === 'high' && !body.reasoning.summary,
  },
])('a refusal of $name costs one request, once', async ({ entry, refusal, isTaken }) => {
  const server = await serve((response, request) => (isTaken(request) ? answer : refusal)(response, request))
  const { call } = await startHost()
  const twice = [await call({ ...entry, baseURL: server.url }), await call({ ...entry, baseURL: server.url })]
  expect(twice).toMatchObject([{ text: 'Use a lock.' }, { text: 'Use a lock.' }])
  expect(server.requests).toHaveLength(3)
})

test('a guess that did not help is forgotten', async () => {
  const server = await serve(refuse('Bad stream_options'), refuse('Bad stream_options'), answer)
  const { ask } = await startHost()
  expect((await ask({ baseURL: server.url })).finish.failure.code).toBe('INVALID_REQUEST')
  await ask({ baseURL: server.url })
  expect(server.requests.map(({ body }) => 'stream_options' in body)).toEqual([true, false, true])
})

function toolTurn(thought) {
  const content = [
    ...(thought ? [{ type: 'reasoning', text: thought }] : []),
    { type: 'tool-call', id: 'c1', name: 'read', arguments: '{}' },
  ]
  return [{ role: 'assistant', content, source: { kind: 'model', provider: 'p', model: 'm' } }]
}

test.each([
  [{ provider: 'deepseek-anthropic' }, ['thinking', 'tool_use']],
  [{ provider: 'deepseek-anthropic', thinking: 'disabled' }, ['tool_use']],
  [{ provider: 'anthropic', model: 'claude-sonnet-5' }, ['tool_use']],
])('on Messages, %o gets a tool turn without thought back as %j', async (entry, blocks) => {
  const server = await serve(streams(messagesEvents()))
  const { route, stream } = await startHost()
  await stream({ ...(await route({ ...entry, baseURL: server.url })), messages: toolTurn('') })
  expect(server.requests[0].body.messages[0].content.map(({ type }) => type)).toEqual(blocks)
})

const MUST_BE_PASSED = refuse('The `reasoning_content` in the thinking mode must be passed back to the API.')
const UNSUPPORTED = refuse("property 'reasoning_content' is unsupported")

test.each([
  ['deepseek', '', '', MUST_BE_PASSED, 1],
  ['moonshot', '', '', MUST_BE_PASSED, 1],
  ['custom', '', undefined, UNSUPPORTED, 1],
  ['custom', '', '', MUST_BE_PASSED, 2],
  ['custom', 'Hmm', undefined, UNSUPPORTED, 3],
])('%s: a tool turn that thought %j goes back with %j', async (provider, thought, wanted, refusal, requests) => {
  const server = await serve((response, request) =>
    (request.body.messages[0].reasoning_content === wanted ? answer : refusal)(response, request),
  )
  const { route, stream } = await startHost()
  const reply = await stream({ ...(await route({ provider, baseURL: server.url })), messages: toolTurn(thought) })
  expect([reply.finish.kind, server.requests.length]).toEqual(['stop', requests])
})
