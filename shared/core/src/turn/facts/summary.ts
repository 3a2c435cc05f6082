import type { Check, CheckKind } from '../checks/types.ts'
import { effectOf, type Edit } from '../edits/edit.ts'
import { hasScratchName } from '../edits/paths.ts'
import { weakeningOf } from '../edits/weakening.ts'
import type { Entry } from './entries.ts'
import { isSameFile } from './hindsight.ts'
import { standingOf } from './standing.ts'
import type { Facts } from './types.ts'

const KINDS: CheckKind[] = ['tests', 'build', 'types', 'lint']
const CHECKS_KEPT = 20

/** Sums up one Turn's entries. `diff` is what git saw it change, which counts for more than what its calls spell out. */
export function summaryOf(entries: readonly Entry[], diff?: readonly Edit[]): Facts {
  const checks = entries.filter((entry) => entry.type === 'check')
  const recorded = entries.filter((entry) => entry.type === 'edit')
  const scratch = recorded.filter(({ effect }) => effect === 'scratch').map(({ edit }) => edit.path)
  const isScratch = ({ path, how }: Edit) =>
    how === 'created' && (hasScratchName(path) || scratch.some((other) => isSameFile(path, other)))
  const edits = (
    diff?.map((edit) => ({ edit, effect: isScratch(edit) ? 'scratch' : effectOf(edit) })) ?? recorded
  ).filter(({ effect }) => effect !== 'scratch' && effect !== 'docs')

  return {
    results: KINDS.flatMap((kind) => {
      const { last, current, changed } = standingOf(entries, kind)
      const idle = checks.findLast(({ check, aside }) => check.kind === kind && !aside)
      const check = current.findLast(stillFails) ?? last?.check ?? idle?.check
      return check ? [{ check, changedSince: last ? changed : [] }] : []
    }),
    checks: checks.slice(-CHECKS_KEPT).map(({ check, aside }) => ({ ...check, aside })),
    changed: [...new Set(edits.filter(({ effect }) => effect !== 'cosmetic').map(({ edit }) => edit.path))],
    weakened: weakeningOf(edits.map(({ edit }) => edit)),
    hasUnseen: entries.some(({ type }) => type === 'unseen'),
  }
}

/** A pass of one file does not make up for a failure of the whole suite. */
function stillFails(check: Check, at: number, all: Check[]): boolean {
  const covers = ({ only }: Check) => only.length === 0 || check.only.length > 0
  return check.outcome === 'failed' && !all.slice(at + 1).some((later) => later.outcome === 'passed' && covers(later))
}

export function hasFacts({ results, changed, weakened }: Facts): boolean {
  return results.length + changed.length + weakened.length > 0
}
