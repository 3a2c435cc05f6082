import type { RunReport } from '@dsh-confer/core/runs'
import { isFault } from '../claims/judge.ts'
import type { ReviewRun } from '../store.ts'
import { isNews } from './report.ts'

export function reportOf({ mark, edits = [], claims = [], factsError }: ReviewRun): RunReport {
  // A correction that was applied is no longer in the answer.
  const isStanding = mark?.state !== 'corrected'
  return {
    about: 'answer',
    claims: claims.map(({ quote, kind, verdict }) => ({ quote, kind, verdict })),
    findings: edits.map(({ reason }) => ({ text: reason, severity: isStanding ? 'possible_error' : 'corrected' })),
    faults: {
      claims: claims.some(isFault),
      findings: isStanding && edits.length > 0,
      unchecked: !mark || factsError !== undefined || (mark.state === 'unchecked' && isNews(mark)),
    },
  }
}
