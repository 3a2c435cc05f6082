import type { Localized } from '@dsh-confer/core/wire'
import type { ShadowSample } from '../wire.ts'

const REASONS: Record<string, Localized> = {
  unscreened: { en: 'Screening is off', zh: '未启用筛选' },
  mention: { en: 'Mentioned', zh: '被 @ 提及' },
  asked: { en: 'You asked for it', zh: '你提出了要求' },
  command: { en: 'By command', zh: '通过命令发起' },
  repeated: { en: 'Asked repeatedly', zh: '反复提问' },
  'high-risk': { en: 'High risk', zh: '高风险' },
  specialist: { en: 'Needs a specialist', zh: '需要专业知识' },
  'low-confidence': { en: 'The agent was unsure', zh: '智能体把握不足' },
  'current-facts': { en: 'Suits a web search', zh: '适合联网搜索' },
  routine: { en: 'Routine', zh: '常规问题' },
}

/** Why a question was or was not passed on, as the settings page says it. Jev's reason may end with a domain. */
export function describeReason({ provider, reason }: Pick<ShadowSample, 'provider' | 'reason'>): Localized {
  const { en, zh } = REASONS[reason.replace(/ \(.*/, '')] ?? { en: reason, zh: reason }
  return provider === 'jev' ? { en: `Jev · ${en}`, zh: `Jev · ${zh}` } : { en, zh }
}
