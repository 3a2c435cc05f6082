import type { ProviderEntry, Thinking } from './types.ts'

/** For each wish, a model's effort ids from the nearest to the farthest. */
const NEAREST: Record<Thinking, string[]> = {
  off: ['off', 'none', 'minimal', 'low', 'medium', 'high', 'on'],
  low: ['low', 'minimal', 'medium', 'high', 'xhigh', 'max', 'on'],
  on: ['on', 'high', 'medium', 'low', 'xhigh', 'max', 'minimal'],
  high: ['high', 'medium', 'xhigh', 'max', 'low', 'minimal', 'on'],
  max: ['max', 'xhigh', 'high', 'medium', 'low', 'minimal', 'on'],
}

/** An entry's two thinking settings as one. Either of them turns thinking off. */
export function wantedThinking(entry: Pick<ProviderEntry, 'thinking' | 'reasoningEffort'>): Thinking | undefined {
  if (entry.thinking === 'disabled') return 'off'
  if (entry.reasoningEffort) return entry.reasoningEffort
  return entry.thinking === 'enabled' ? 'on' : undefined
}

/** The effort to ask of a model. The host fails the call on one that it does not list. */
export function nearestEffort(
  wanted: Thinking | undefined,
  reasoning: { efforts: readonly { id: string }[]; defaultEffort?: string } | undefined,
): string | undefined {
  if (!wanted || !reasoning) return undefined
  const { efforts, defaultEffort } = reasoning
  if (wanted === 'on' && defaultEffort && NEAREST.on.includes(defaultEffort)) return defaultEffort
  return NEAREST[wanted].find((id) => efforts.some((effort) => effort.id === id))
}
