import { describeShare, round } from '../statistics.ts'
import type { PatchReview } from './review.ts'

type Result = PatchReview & { resolved?: boolean }

const share = <T>(all: T[], counts: (each: T) => unknown) => describeShare(all.filter(counts).length, all.length)
const isFlagged = ({ findings }: Result) => findings.some(({ severity }) => severity === 'serious')
const hasFindings = ({ findings }: Result) => findings.length > 0

export function printReport(results: Result[]): void {
  const unresolved = results.filter(({ resolved }) => resolved === false)
  const resolved = results.filter((result) => result.resolved)
  const findings = results.flatMap((result) => result.findings)
  const lines = {
    'Not reviewed': share(results, ({ unchecked }) => unchecked),
    'Quotes found': share(findings, ({ foundIn }) => foundIn),
    'With a serious finding': share(results, isFlagged),
    ...(unresolved.length > 0 &&
      resolved.length > 0 && {
        'Unresolved, with a serious finding': share(unresolved, isFlagged),
        'Resolved, with a serious finding': share(resolved, isFlagged),
        'Unresolved, with any finding': share(unresolved, hasFindings),
        'Resolved, with any finding': share(resolved, hasFindings),
        'AUC of the highest confidence': round(areaUnderCurve(unresolved, resolved), 2),
      }),
  }
  for (const [label, value] of Object.entries(lines)) console.log(`${label.padEnd(36)}${value}`)
  const reason = results.find(({ unchecked }) => unchecked)?.unchecked
  if (reason) console.log(`The first that was not reviewed: ${reason}`)
}

/** The chance that an unresolved patch scores above a resolved one. A tie counts half. */
function areaUnderCurve(unresolved: Result[], resolved: Result[]): number {
  const score = ({ findings }: Result) => Math.max(0, ...findings.map(({ confidence }) => confidence))
  const wins = unresolved.flatMap((bad) => resolved.map((good) => (Math.sign(score(bad) - score(good)) + 1) / 2))
  return wins.reduce((sum, win) => sum + win, 0) / wins.length
}
