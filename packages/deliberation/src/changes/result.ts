import type { Deliberation } from '../wire.ts'
import { currentLine } from './fingerprint.ts'
import { lineReader } from './read-lines.ts'
import type { ChangeReview, LineFinding, Skipped } from './types.ts'

const SKIPPED_LISTED = 50

/** A run's review of changes, in which the files of a branch that gave no result count as not reviewed. */
export function changesOf({ changes, branches }: Pick<Deliberation, 'changes' | 'branches'>): ChangeReview | undefined {
  if (!changes) return undefined
  const ended = branches.filter(({ stopReason }) => stopReason !== undefined)
  const pathsWhere = (completed: boolean) =>
    new Set(
      ended.flatMap(({ stopReason, share }) => ((stopReason === 'completed') === completed && share?.paths) || []),
    )
  const [reviewed, lost] = [pathsWhere(true), pathsWhere(false)]
  const unfinished = [...lost].map((path): Skipped => ({
    path,
    reason: 'failed',
    ...(reviewed.has(path) && { partly: true }),
  }))
  const skipped = [...unfinished, ...changes.skipped.filter(({ path }) => !lost.has(path))]
  return { ...changes, skipped, hasGaps: skipped.some(({ reason }) => reason === 'failed' || reason === 'over-limit') }
}

/** For a model or a script, which have no use for what only the card needs. */
export function briefOf(review: ChangeReview) {
  const { findings, skipped, ...rest } = review
  const moreSkipped = skipped.length > SKIPPED_LISTED ? skipped.length - SKIPPED_LISTED : undefined
  return { ...rest, skipped: skipped.slice(0, SKIPPED_LISTED), moreSkipped, findings: findings.map(briefFinding) }
}

export function briefFinding({
  path,
  line,
  severity,
  text,
  shownBy,
  quote,
  foundIn,
  lowered,
  confidence,
}: LineFinding) {
  return { path, line, severity, text, shownBy, quote, foundIn, lowered, confidence }
}

/** The findings, as the files stand now. */
export function findingsNow({ cwd, findings }: ChangeReview): Promise<LineFinding[]> {
  const inDiff = findings.flatMap(({ foundIn, path }) => (foundIn ? path : []))
  const read = lineReader(cwd, inDiff)
  return Promise.all(
    findings.map(async (finding) => {
      if (!finding.fingerprint) return finding
      const file = await read(finding.path)
      const line = currentLine(finding, file)
      return { ...finding, line: line ?? finding.line, changedSince: line === undefined, isGone: !file }
    }),
  )
}
