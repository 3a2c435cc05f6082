import type { RunReport } from '@dsh-confer/core/runs'
import { isFault } from '../claims/judge.ts'
import { reasonsOf } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'
import { isNews, isStillWrong } from './report.ts'

export function reportOf({ mark, edits, reasons, claims = [], factsError }: ReviewRun): RunReport {
  const severity = isStillWrong(mark) ? 'possible_error' : 'corrected'
  return {
    about: 'answer',
    claims: claims.map(({ quote, kind, verdict }) => ({ quote, kind, verdict })),
    findings: reasonsOf({ edits, reasons }).map((text) => ({ text, severity })),
    faults: {
      claims: claims.some(isFault),
      findings: isStillWrong(mark),
      unchecked: !mark || factsError !== undefined || (mark.state === 'unchecked' && isNews(mark)),
    },
  }
}
