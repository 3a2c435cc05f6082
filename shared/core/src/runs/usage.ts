import type { TokenUsage } from '@deepseek-ai/dsh-llm'

/** The three counts do not overlap. */
export interface Usage {
  inputTokens: number
  cachedTokens: number
  outputTokens: number
}

export const NO_USAGE: Usage = { inputTokens: 0, cachedTokens: 0, outputTokens: 0 }

export function usageOf(reported: TokenUsage | undefined): Usage {
  if (!reported) return NO_USAGE
  return {
    inputTokens: reported.inputTokens + (reported.cacheWriteTokens ?? 0),
    cachedTokens: reported.cacheReadTokens ?? 0,
    outputTokens: reported.outputTokens,
  }
}

export function addUsage(a: Usage, b: Usage): Usage {
  return {
    inputTokens: a.inputTokens + b.inputTokens,
    cachedTokens: a.cachedTokens + b.cachedTokens,
    outputTokens: a.outputTokens + b.outputTokens,
  }
}

export const tokensOf = (usage: Usage) => usage.inputTokens + usage.cachedTokens + usage.outputTokens
