import type { JSONObject, LanguageModelV4CallOptions } from '@ai-sdk/provider'
import type { Dialect, Endpoint, Thinking } from '../types.ts'

type Model = Pick<Endpoint, 'model' | 'preset'>
type ThinkingOptions = Pick<LanguageModelV4CallOptions, 'reasoning' | 'providerOptions'>

const BUDGETS = { low: 1024, on: 8192, high: 8192, max: 16384 }
const ANTHROPIC_BUDGETS = { ...BUDGETS, low: 2048 }
const SDK_LEVELS = { off: 'none', low: 'low', on: 'high', high: 'high', max: 'max' } as const

const KIMI_WITH_EFFORT = /\bk[3-9]/i
const ALWAYS_THINKS = /\bk[3-9]|\bk2\.7|k2-thinking|glm-(5\.[3-9]|[6-9])/i
const CLAUDE_WITH_BUDGET = /claude-3|(opus|sonnet|haiku)-4(?![.-][6-9]\b)/i

const FAMILIES: [RegExp, Dialect][] = [
  [/deepseek/i, 'deepseek'],
  [/kimi/i, 'kimi'],
  [/glm/i, 'zhipu'],
  [/qwen/i, 'bailian'],
]

/** A gateway passes options on to the model's maker, so without a preset's word the model's name decides. */
function dialectOf({ model, preset }: Model): Dialect {
  return preset?.dialect ?? FAMILIES.find(([family]) => family.test(model))?.[1] ?? 'openai'
}

export function isClaude(model: string): boolean {
  return /claude/i.test(model)
}

/** A model that cannot stop thinking rejects or ignores `off`, so it gets the least that it takes. */
function attainable(model: string, thinking: Thinking): Thinking {
  return thinking === 'off' && ALWAYS_THINKS.test(model) ? 'low' : thinking
}

/** Fields to add to the body of a Chat Completions request. */
export function chatThinking(endpoint: Model, wanted: Thinking): JSONObject {
  const thinking = attainable(endpoint.model, wanted)
  const effort = thinking === 'off' || thinking === 'on' ? {} : { reasoning_effort: thinking }
  const toggle = { thinking: { type: thinking === 'off' ? 'disabled' : 'enabled' } }
  switch (dialectOf(endpoint)) {
    case 'deepseek':
    case 'zhipu':
      return { ...toggle, ...effort }
    case 'kimi':
      if (KIMI_WITH_EFFORT.test(endpoint.model)) return effort
      return ALWAYS_THINKS.test(endpoint.model) ? {} : toggle
    case 'bailian':
      return { enable_thinking: thinking !== 'off' }
    case 'siliconflow':
      if (thinking === 'off' || thinking === 'on') return { enable_thinking: thinking === 'on' }
      return { enable_thinking: true, thinking_budget: BUDGETS[thinking] }
    case 'openrouter':
      if (thinking === 'on') return { reasoning: { enabled: true } }
      return { reasoning: { effort: thinking === 'max' ? 'xhigh' : SDK_LEVELS[thinking] } }
    case 'openai':
      return { reasoning_effort: openaiEffort(endpoint.model, thinking) }
  }
}

function openaiEffort(model: string, thinking: Thinking): string | undefined {
  if (/\bgpt-[34]/i.test(model)) return undefined
  if (thinking === 'on') return 'medium'
  if (thinking === 'max') return 'high'
  if (thinking !== 'off') return thinking
  if (/\bo\d|gpt-oss/i.test(model)) return 'low'
  return /\bgpt-5(?!\.)/i.test(model) ? 'minimal' : 'none'
}

export function responsesThinking(thinking: Thinking): ThinkingOptions {
  if (thinking === 'on') return { reasoning: 'medium' }
  return { reasoning: SDK_LEVELS[thinking] }
}

export function anthropicThinking(endpoint: Model, wanted: Thinking): ThinkingOptions {
  const { model } = endpoint
  // The SDK knows which of the adaptive Claude models can be turned off, and how.
  if (isClaude(model) && !CLAUDE_WITH_BUDGET.test(model)) return { reasoning: SDK_LEVELS[wanted] }

  const thinking = attainable(model, wanted)
  if (thinking === 'off') return { providerOptions: { anthropic: { thinking: { type: 'disabled' } } } }
  const effort = dialectOf(endpoint) === 'deepseek' && thinking !== 'on' ? thinking : undefined
  const budgetTokens = ANTHROPIC_BUDGETS[thinking]
  return { providerOptions: { anthropic: { thinking: { type: 'enabled', budgetTokens }, effort } } }
}

/** Gemini 2.5 takes a budget and later models a level. The SDK knows the least that each allows. */
export function geminiThinking({ model }: Model, thinking: Thinking): ThinkingOptions {
  if (thinking === 'off') return { reasoning: 'none' }
  const thinkingBudget = /gemini-2\.5/i.test(model) ? BUDGETS[thinking] : undefined
  return {
    reasoning: SDK_LEVELS[thinking],
    providerOptions: { google: { thinkingConfig: { includeThoughts: true, thinkingBudget } } },
  }
}
