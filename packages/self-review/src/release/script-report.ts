import type { RunReport } from '@dsh-confer/core/runs'
import { describeWeakening } from '@dsh-confer/core/turn'
import { isFault } from '../claims/judge.ts'
import { weakenedOf } from '../claims/wording.ts'
import { reasonsOf } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'
import { isNews, isStillWrong } from './report.ts'

export function reportOf(run: ReviewRun): RunReport {
  const { mark, claims = [], factsError } = run
  const wasReviewDue = mark ? mark.state !== 'unchecked' || isNews(mark) : run.state !== 'running'
  const severity = isStillWrong(mark) ? 'possible_error' : 'corrected'
  return {
    about: 'answer',
    wasNotDue: !wasReviewDue && claims.length === 0 && factsError === undefined,
    warnings: weakenedOf(run).map(describeWeakening),
    claims: claims.map(({ quote, kind, verdict }) => ({ quote, kind, verdict })),
    findings: reasonsOf(run).map((text) => ({ text, severity })),
    faults: {
      claims: claims.some(isFault),
      findings: isStillWrong(mark),
      unchecked: !mark || factsError !== undefined || (mark.state === 'unchecked' && isNews(mark)),
    },
  }
}
