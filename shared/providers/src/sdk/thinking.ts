import type { JSONObject, LanguageModelV4CallOptions } from '@ai-sdk/provider'
import type { Effort } from '../types.ts'
import type { Traits } from './catalogue.ts'

type Options = Pick<LanguageModelV4CallOptions, 'reasoning' | 'providerOptions' | 'maxOutputTokens'>

/** The least is the smallest that the Messages protocol allows. */
const BUDGETS = { minimal: 1024, low: 1024, medium: 4096, on: 8192, high: 8192, xhigh: 16384, max: 16384 }

/** In the words of the SDK and of OpenAI, which have none for `on`. */
export function sdkLevel(effort: Effort, on: 'medium' | 'high') {
  if (effort === 'on') return on
  return effort === 'off' ? 'none' : effort
}

/** Fields to add to the body of a Chat Completions request. */
export function chatThinking(traits: Traits, effort: Effort): JSONObject {
  const level = effort === 'off' || effort === 'on' ? undefined : effort
  switch (traits.switch) {
    case 'thinking':
      return { thinking: { type: effort === 'off' ? 'disabled' : 'enabled' }, reasoning_effort: level }
    case 'enable_thinking':
      if (traits.namesEffort) return { enable_thinking: effort !== 'off', reasoning_effort: level }
      return { enable_thinking: effort !== 'off', thinking_budget: level && BUDGETS[level] }
    case 'reasoning':
      return { reasoning: effort === 'on' ? { enabled: true } : { effort: level ?? 'none' } }
    case 'reasoning_effort':
      return effort === 'on' && !traits.efforts.includes('medium')
        ? {}
        : { reasoning_effort: sdkLevel(effort, 'medium') }
  }
}

/** For Messages. The SDK sends the budget on top of `maxOutputTokens`, so it is taken out of the cap here. */
export function budgetThinking(traits: Traits, effort: Effort, cap: number | undefined): Options {
  if (effort === 'off' || (cap !== undefined && cap <= BUDGETS.low)) {
    return traits.efforts.includes('off') ? { providerOptions: { anthropic: { thinking: { type: 'disabled' } } } } : {}
  }
  const budgetTokens = Math.max(BUDGETS.low, Math.min(BUDGETS[effort], Math.floor((cap ?? Infinity) / 2)))
  const named = traits.namesEffort && effort !== 'on' ? effort : undefined
  return {
    providerOptions: { anthropic: { thinking: { type: 'enabled', budgetTokens }, effort: named } },
    maxOutputTokens: cap && cap - budgetTokens,
  }
}

/** Gemini 2.5 takes a budget and later models a level. The SDK knows the least that each allows. */
export function geminiThinking(model: string, effort: Effort): Options {
  if (effort === 'off') return { reasoning: 'none' }
  const thinkingBudget = /gemini-2\.5/i.test(model) ? BUDGETS[effort] : undefined
  return {
    reasoning: sdkLevel(effort, 'high'),
    providerOptions: { google: { thinkingConfig: { includeThoughts: true, thinkingBudget } } },
  }
}
