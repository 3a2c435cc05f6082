import { Notice, useLanguage, type Tone } from '@dsh-confer/ui'
import type { Refusal } from '../wire.ts'
import { PROBLEMS } from './problems.ts'

type ProblemProps = Refusal & { zh?: string; lead?: string; tone?: Tone }

export function Problem({ error, message, zh, lead, tone = 'warning' }: ProblemProps) {
  const language = useLanguage()
  const problem = PROBLEMS[error]
  const particulars = problem.quote && (language === 'zh' ? zh : message)
  return (
    <Notice tone={tone}>
      {lead} {problem[language]}
      {particulars && <div class="cf-hint">{particulars}</div>}
    </Notice>
  )
}
