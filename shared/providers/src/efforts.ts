import type { Effort, ProviderEntry, Thinking } from './types.ts'

export const EFFORTS: readonly Effort[] = ['off', 'low', 'high', 'max']

/** For each wish, the host's effort ids from the nearest to the farthest. */
const NEAREST: Record<Thinking, string[]> = {
  off: ['off', 'none', 'minimal', 'low', 'medium', 'high'],
  low: ['low', 'minimal', 'medium', 'high', 'xhigh', 'max'],
  on: ['high', 'medium', 'low', 'xhigh', 'max', 'minimal'],
  high: ['high', 'medium', 'xhigh', 'max', 'low', 'minimal'],
  max: ['max', 'xhigh', 'high', 'medium', 'low', 'minimal'],
}

/** An entry's two thinking settings as one. Either of them turns thinking off. */
export function wantedThinking(entry: Pick<ProviderEntry, 'thinking' | 'reasoningEffort'>): Thinking | undefined {
  if (entry.thinking === 'disabled') return 'off'
  if (entry.reasoningEffort) return entry.reasoningEffort
  return entry.thinking === 'enabled' ? 'on' : undefined
}

/** The effort to ask of a host model, which fails the call on one that it does not list. */
export function nearestEffort(
  wanted: Thinking | undefined,
  reasoning: { efforts: readonly { id: string }[]; defaultEffort?: string } | undefined,
): string | undefined {
  if (!wanted || !reasoning) return undefined
  const { efforts, defaultEffort } = reasoning
  if (wanted === 'on' && defaultEffort && NEAREST.on.includes(defaultEffort)) return defaultEffort
  return NEAREST[wanted].find((id) => efforts.some((effort) => effort.id === id))
}
