import { expect, test } from 'vitest'
import { json, serve, startHost } from './fixture.ts'

const FIELDS = ['thinking', 'reasoning', 'reasoning_effort', 'enable_thinking', 'thinking_budget', 'output_config']
const on = { thinking: { type: 'enabled' } }
const off = { thinking: { type: 'disabled' } }
const budget = (tokens) => ({ thinking: { type: 'enabled', budget_tokens: tokens } })
const adaptive = (effort) => ({ thinking: { type: 'adaptive', display: 'summarized' }, output_config: { effort } })

async function requestFor(entry) {
  const server = await serve(json({}, 400))
  const { ask } = await startHost()
  await ask({ ...entry, baseURL: server.url })
  return server.requests[0].body
}

test.each([
  ['deepseek', 'deepseek-v4-pro', 'on', on],
  ['deepseek', 'deepseek-v4-pro', 'max', { ...on, reasoning_effort: 'max' }],
  ['deepseek', 'deepseek-v4-pro', 'off', off],
  ['deepseek-anthropic', 'deepseek-v4-pro', 'low', { ...budget(2048), output_config: { effort: 'low' } }],
  ['deepseek-anthropic', 'deepseek-v4-pro', 'off', off],
  ['zhipu', 'glm-5.2', 'off', off],
  ['zhipu', 'glm-5.3', 'off', { ...on, reasoning_effort: 'low' }],
  ['zhipu-anthropic', 'glm-5.3', 'off', budget(2048)],
  ['moonshot', 'kimi-k3', 'max', { reasoning_effort: 'max' }],
  ['moonshot', 'kimi-k3', 'off', { reasoning_effort: 'low' }],
  ['moonshot', 'kimi-k2.7-code', 'off', {}],
  ['moonshot', 'kimi-k2.6', 'high', on],
  ['moonshot', 'kimi-k2.6', 'off', off],
  ['bailian', 'deepseek-v4-pro', 'high', { enable_thinking: true }],
  ['bailian', 'qwen-plus', 'off', { enable_thinking: false }],
  ['siliconflow', 'Qwen/Qwen3-32B', 'low', { enable_thinking: true, thinking_budget: 1024 }],
  ['siliconflow', 'Qwen/Qwen3-32B', 'off', { enable_thinking: false }],
  ['openrouter', 'z-ai/glm-5.2', 'max', { reasoning: { effort: 'xhigh' } }],
  ['openrouter', 'z-ai/glm-5.2', 'off', { reasoning: { effort: 'none' } }],
  ['openrouter', 'z-ai/glm-5.2', 'on', { reasoning: { enabled: true } }],
  ['openai', 'gpt-5.1', 'off', { reasoning_effort: 'none' }],
  ['openai', 'gpt-5-mini', 'off', { reasoning_effort: 'minimal' }],
  ['openai', 'o3', 'max', { reasoning_effort: 'high' }],
  ['openai', 'gpt-4.1', 'high', {}],
  ['openai', 'gpt-5.4', 'max', { reasoning: { effort: 'xhigh', summary: 'detailed' } }],
  ['openai', 'gpt-5.4', 'off', { reasoning: { effort: 'none' } }],
  ['opencode-go', 'deepseek-v4-flash', 'off', off],
  ['anthropic', 'claude-opus-4-6', 'max', adaptive('max')],
  ['anthropic', 'claude-sonnet-5', 'low', adaptive('low')],
  ['anthropic', 'claude-fable-5', 'off', { output_config: { effort: 'low' } }],
  ['anthropic', 'claude-haiku-4-5', 'max', budget(16384)],
  ['anthropic', 'claude-sonnet-4-20250514', 'high', budget(8192)],
  ['anthropic', 'claude-haiku-4-5', 'off', off],
  ['gemini', 'gemini-2.5-flash', 'low', { includeThoughts: true, thinkingBudget: 1024 }],
  ['gemini', 'gemini-2.5-flash', 'off', { thinkingBudget: 0 }],
  ['gemini', 'gemini-2.5-pro', 'off', { thinkingBudget: 128 }],
  ['gemini', 'gemini-3-flash-preview', 'max', { includeThoughts: true, thinkingLevel: 'high' }],
  ['gemini', 'gemini-3-flash-preview', 'off', { thinkingLevel: 'minimal' }],
])('%s, %s, thinking %s', async (provider, model, level, expected) => {
  const setting = level === 'on' ? { thinking: 'enabled' } : { reasoningEffort: level }
  const body = await requestFor({ provider, model, ...setting })
  const sent = Object.fromEntries(Object.entries(body).filter(([key]) => FIELDS.includes(key)))
  expect(body.generationConfig?.thinkingConfig ?? sent).toEqual(expected)
})

test("OpenAI's reasoning models get the cap under the name that they take", async () => {
  const body = await requestFor({ provider: 'openai', model: 'o3', maxTokens: 500 })
  expect([body.max_completion_tokens, body.max_tokens]).toEqual([500, undefined])
})

test('a Messages endpoint gets room to think when no cap is set', async () => {
  expect((await requestFor({ provider: 'moonshot-anthropic', model: 'kimi-k3' })).max_tokens).toBe(16384)
})
