import type { Trigger } from '../config/trigger.ts'
import { CURRENT, RISK, SPECIALIST } from './words.ts'

export interface Verdict {
  action: 'consult' | 'search' | 'decline'
  /** The rule that decided, for the shadow samples. */
  reason: string
}

export interface Query {
  question: string
  questionEn?: string
  confidence?: number
}

/** What a classifier saw in the question. */
export interface Signs {
  risky: boolean
  specialist: boolean
  current: boolean
}

export function localSigns({ question, questionEn = '' }: Query): Signs {
  const text = `${question}\n${questionEn}`
  return { risky: RISK.test(text), specialist: SPECIALIST.test(text), current: CURRENT.test(text) }
}

export function verdictOn(signs: Signs, confidence: number | undefined, trigger: Trigger): Verdict {
  if (signs.risky) return { action: 'consult', reason: 'high-risk' }
  if (signs.specialist) return { action: 'consult', reason: 'specialist' }
  if (confidence !== undefined && confidence < trigger.confidenceThreshold) {
    return { action: 'consult', reason: 'low-confidence' }
  }
  if (signs.current && trigger.allowWebFallback) return { action: 'search', reason: 'current-facts' }
  return { action: 'decline', reason: 'routine' }
}
