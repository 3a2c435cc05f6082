import type { RunReport } from '@dsh-confer/core/runs'
import type { ReviewRun } from '../store.ts'
import { isNews } from './report.ts'

export function reportOf({ mark, edits = [] }: ReviewRun): RunReport {
  // A correction that was applied is no longer in the answer.
  const isStanding = mark?.state !== 'corrected'
  return {
    about: 'answer',
    findings: edits.map(({ reason }) => ({ text: reason, severity: isStanding ? 'possible_error' : 'corrected' })),
    faults: {
      findings: isStanding && edits.length > 0,
      unchecked: !mark || (mark.state === 'unchecked' && isNews(mark)),
    },
  }
}
