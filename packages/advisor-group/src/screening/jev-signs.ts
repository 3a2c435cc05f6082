import { askJev } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Charge } from '@dsh-confer/core/runs'
import type { JevTrigger } from '../config/trigger.ts'
import type { Query, Signs } from './classify.ts'

const QUESTIONS = {
  needs_advisor: {
    type: 'noul',
    instructions: 'Does a sound answer to this question need specialist or rare knowledge, or expert judgement?',
  },
  high_risk: {
    type: 'noul',
    instructions: 'Could a wrong answer seriously harm someone’s health, money, legal position, security or data?',
  },
  web_search: { type: 'noul', instructions: 'Is this mainly about recent facts that a web search would find?' },
  domain: {
    type: 'choice',
    instructions: 'Which field is the question in?',
    criteria: {
      legal: 'Law, contracts and regulation',
      medical: 'Health and medicine',
      finance: 'Money, tax and investment',
      code: 'Software',
      general: 'Anything else',
    },
  },
} as const

export async function jevSigns(
  runtime: Runtime,
  query: Query,
  call: { config: JevTrigger; chargeTo: Charge; signal: AbortSignal },
): Promise<Outcome<Signs & { domain?: string }>> {
  const { useEnglishState, confidenceThreshold, highRiskThreshold = confidenceThreshold } = call.config
  const state = (useEnglishState && query.questionEn?.trim()) || query.question
  const asked = await askJev(runtime, { ...call, purpose: 'classify', state, questions: QUESTIONS })
  if (!asked.ok) return asked

  const { needs_advisor: need, high_risk: risk, web_search: search, domain } = asked.value
  if (!need || !risk) return failed('unreadable', 'Jev did not rate both the need and the risk.')
  return succeeded({
    risky: risk.noul >= highRiskThreshold,
    specialist: need.noul >= confidenceThreshold,
    current: search !== undefined && search.noul >= confidenceThreshold,
    domain: domain?.choice,
  })
}
