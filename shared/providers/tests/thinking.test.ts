import { chatEvents, json, responsesEvents, serve, streams } from '@dsh-confer/testkit/provider'
import { expect, test } from 'vitest'
import { findTarget } from '../src/address.ts'
import { traitsOf } from '../src/sdk/catalogue.ts'
import { startHost } from './fixture.ts'

const FIELDS = ['thinking', 'reasoning', 'reasoning_effort', 'enable_thinking', 'thinking_budget', 'output_config']
const on = { thinking: { type: 'enabled' } }
const off = { thinking: { type: 'disabled' } }
const budget = (tokens) => ({ thinking: { type: 'enabled', budget_tokens: tokens } })
const adaptive = (effort) => ({ thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort } })
const thinkingIn = ({ body }) => Object.fromEntries(Object.entries(body).filter(([key]) => FIELDS.includes(key)))

async function requestFor(entry) {
  const server = await serve(json({}, 400))
  const { ask } = await startHost()
  await ask({ ...entry, baseURL: server.url })
  return server.requests[0]
}

test.each([
  ['deepseek', 'deepseek-v4-pro', 'on', on],
  ['deepseek', 'deepseek-v4-pro', 'max', { ...on, reasoning_effort: 'max' }],
  ['deepseek', 'deepseek-v4-pro', 'off', off],
  ['deepseek-anthropic', 'deepseek-flash', 'low', { ...budget(1024), output_config: { effort: 'low' } }],
  ['deepseek-anthropic', 'deepseek-v4-pro', 'off', off],
  ['zhipu', 'glm-5.2', 'off', off],
  ['zhipu', 'glm-5.3', 'off', { ...on, reasoning_effort: 'low' }],
  ['zhipu-anthropic', 'glm-5.3', 'off', { ...budget(1024), output_config: { effort: 'low' } }],
  ['moonshot', 'kimi-k3', 'max', { reasoning_effort: 'max' }],
  ['moonshot', 'kimi-k3', 'off', { reasoning_effort: 'low' }],
  ['moonshot', 'kimi-k3', 'on', {}],
  ['moonshot-anthropic', 'kimi-k3', 'high', { ...budget(8192), output_config: { effort: 'high' } }],
  ['kimi-code', 'kimi-for-coding', 'low', { reasoning_effort: 'low' }],
  ['moonshot', 'kimi-k2.7-code', 'off', on],
  ['moonshot', 'kimi-k2.6', 'high', on],
  ['moonshot', 'kimi-k2.6', 'off', off],
  ['bailian', 'deepseek-v4-pro', 'max', { enable_thinking: true, reasoning_effort: 'max' }],
  ['bailian', 'qwen3.8-max', 'max', { enable_thinking: true, reasoning_effort: 'xhigh' }],
  ['bailian', 'qwen-plus', 'off', { enable_thinking: false }],
  ['bailian', 'qwen-plus', 'low', { enable_thinking: true, thinking_budget: 1024 }],
  ['bailian', 'qwen-plus', 'high', { enable_thinking: true, thinking_budget: 8192 }],
  ['bailian', 'qwen-plus', 'max', { enable_thinking: true, thinking_budget: 16384 }],
  ['bailian-anthropic-public', 'qwen-plus', 'high', budget(8192)],
  ['siliconflow', 'Qwen/Qwen3-32B', 'low', { enable_thinking: true, thinking_budget: 1024 }],
  ['siliconflow', 'Qwen/Qwen3-32B', 'off', { enable_thinking: false }],
  ['openrouter', 'z-ai/glm-5.2', 'max', { reasoning: { effort: 'xhigh' } }],
  ['openrouter', 'z-ai/glm-5.2', 'off', { reasoning: { effort: 'none' } }],
  ['openrouter', 'z-ai/glm-5.2', 'on', { reasoning: { enabled: true } }],
  ['openai', 'gpt-5.1', 'off', { reasoning_effort: 'none' }],
  ['openai', 'o3', 'max', { reasoning_effort: 'high' }],
  ['openai', 'gpt-4.1', 'high', {}],
  ['openai', 'gpt-5.4', 'max', { reasoning: { effort: 'xhigh', summary: 'detailed' } }],
  ['openai', 'gpt-5.4', 'off', { reasoning: { effort: 'none' } }],
  ['openai', 'gpt-5-pro', 'off', { reasoning: { effort: 'high', summary: 'detailed' } }],
  ['aihubmix', 'deepseek-v4-flash', 'off', off],
  ['opencode-go', 'deepseek-v4-flash', 'off', off],
  ['opencode-go', 'kimi-k3', 'low', { reasoning_effort: 'max' }],
  ['ollama', 'qwen3:8b', 'off', { reasoning_effort: 'none' }],
  ['ollama', 'deepseek-r1', 'max', { reasoning_effort: 'high' }],
  ['ollama', 'glm-4.7-flash:latest', 'on', { reasoning_effort: 'medium' }],
  ['local-gateway', 'deepseek-v4-pro', 'off', off],
  ['anthropic', 'claude-opus-4-6', 'max', adaptive('max')],
  ['anthropic', 'claude-sonnet-5', 'low', adaptive('low')],
  ['anthropic', 'claude-fable-5', 'off', { output_config: { effort: 'low' } }],
  ['anthropic', 'claude-haiku-4-5', 'max', budget(16384)],
  ['anthropic', 'claude-sonnet-4-20250514', 'high', budget(8192)],
  ['anthropic', 'claude-haiku-4-5', 'off', off],
  ['openrouter-anthropic', 'anthropic/claude-sonnet-4.5', 'high', budget(8192)],
  ['gemini', 'gemini-2.5-flash', 'low', { includeThoughts: true, thinkingBudget: 1024 }],
  ['gemini', 'gemini-2.5-flash', 'off', { thinkingBudget: 0 }],
  ['gemini', 'gemini-2.5-pro', 'off', { thinkingBudget: 128 }],
  ['gemini', 'gemini-3-flash-preview', 'max', { includeThoughts: true, thinkingLevel: 'high' }],
  ['gemini', 'gemini-3-flash-preview', 'off', { thinkingLevel: 'minimal' }],
])('%s, %s, thinking %s', async (provider, model, level, expected) => {
  const setting = level === 'on' ? { thinking: 'enabled' } : { reasoningEffort: level }
  const request = await requestFor({ provider, model, ...setting })
  expect(request.body.generationConfig?.thinkingConfig ?? thinkingIn(request)).toEqual(expected)
})

test.each([
  ['qwen-plus', 'enable_thinking'],
  ['qwen3:8b', 'reasoning_effort'],
])("a remote endpoint gets its maker's fields for %s only if that is no Ollama tag", (model, field) => {
  const { value: target } = findTarget({ provider: 'custom', baseURL: 'https://gateway.example/v1' })
  expect(traitsOf({ ...target, key: '', model }).switch).toBe(field)
})

test.each([
  ['anthropic', 'claude-haiku-4-5', 40_000, budget(16384)],
  ['anthropic', 'claude-haiku-4-5', 4000, budget(2000)],
  ['anthropic', 'claude-haiku-4-5', 1500, budget(1024)],
  ['anthropic', 'claude-haiku-4-5', 1024, off],
  ['anthropic', 'claude-sonnet-5', 500, adaptive('max')],
  ['bailian-anthropic-public', 'qwen-plus', 4000, budget(2000)],
  ['moonshot-anthropic', 'kimi-k3', 500, {}],
])('on Messages, thinking stays inside the cap: %s, %s, %i', async (provider, model, maxTokens, expected) => {
  const request = await requestFor({ provider, model, maxTokens, reasoningEffort: 'max' })
  expect([request.body.max_tokens, thinkingIn(request)]).toEqual([maxTokens, expected])
})

test('a Messages endpoint gets room to think when no cap is set', async () => {
  expect((await requestFor({ provider: 'moonshot-anthropic', model: 'kimi-k3' })).body.max_tokens).toBe(16384)
})

test("OpenAI's reasoning models get the cap under the name that they take", async () => {
  const { body } = await requestFor({ provider: 'openai', model: 'o3', maxTokens: 500 })
  expect([body.max_completion_tokens, body.max_tokens]).toEqual([500, undefined])
})

test.each([
  ['openai', 'gpt-5-pro'],
  ['openai', 'o3-pro'],
  ['openai', 'gpt-5.1-codex-max'],
  ['openai', 'codex-mini-latest'],
  ['aihubmix', 'o3-deep-research'],
  ['opencode-go', 'grok-4.7'],
])('%s, %s is asked through Responses', async (provider, model) => {
  const server = await serve(streams(responsesEvents()))
  const { call } = await startHost()
  expect((await call({ provider, model, baseURL: server.url })).text).toBe('Use a lock.')
  expect(server.requests).toMatchObject([{ url: '/responses' }])
})

test.each([
  ['deepseek', 'deepseek-v4-pro', off],
  ['moonshot', 'kimi-k3', { reasoning_effort: 'low' }],
])('%s, %s is asked for its least when thinking has spent the cap', async (provider, model, least) => {
  const spent = [{ choices: [{ delta: { reasoning_content: 'Hmm' }, finish_reason: 'length' }] }]
  const server = await serve(streams(spent), streams(chatEvents()))
  const { call } = await startHost()
  expect((await call({ provider, model, baseURL: server.url, reasoningEffort: 'max' })).text).toBe('Use a lock.')
  expect(thinkingIn(server.requests[1])).toEqual(least)
})
