import type { RunReport, Runs } from '@dsh-confer/core/runs'
import { reportOfAsk, type Ask } from '../asks/ask.ts'

/** The history does not tell a plugin the user's language. */
const HIDDEN = 'Private · 私密'

/** The sessions whose text an ask may hold: its own two, and those of the asks that led to it. */
export function partiesOf(runs: Runs<Ask>, ask: Ask): string[] {
  const parent = ask.parentAskId === undefined ? undefined : runs.get(ask.parentAskId)
  return [ask.sessionId, ask.targetSessionId, ...(parent ? partiesOf(runs, parent) : [])]
}

/** The history itself hides only what a private session asked. The answer keeps its place, so that it can be rated. */
export function publicReportOf(runs: Runs<Ask>, ask: Ask, isPrivate: (id: string) => boolean): RunReport {
  const report = reportOfAsk(ask)
  return partiesOf(runs, ask).some(isPrivate) ? { subject: HIDDEN, advice: report.advice && HIDDEN } : report
}
