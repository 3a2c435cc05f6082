import type { TermHits } from './look-up.ts'
import { passageRarity } from './rarity.ts'
import { keyOf, originIndexOf, WORK_ORIGINS } from './rows.ts'
import { hasCjk } from './terms.ts'
import type { WorkOrigin } from './types.ts'

/** To have changed a file is more than to have seen it in an error, and that is more than to have read it. */
const WORTH: Record<WorkOrigin, number> = { changed: 1, error: 0.8, read: 0.5, command: 0.5 }
/** Line numbers, addresses and temporary paths only decide between lines that are otherwise the same. */
const VOLATILE_WEIGHT = 0.05
/** Lines of work are seldom Chinese, so Chinese words count less still: they are mostly the asking around a name. */
const CJK_DISCOUNT = 2 / 3

function weightOf({ phrase, weight, kind }: TermHits, isOnlyTerm: boolean): number {
  if (kind === 'volatile' && !isOnlyTerm) return weight * VOLATILE_WEIGHT
  return kind === 'word' && phrase.some(hasCjk) ? weight * CJK_DISCOUNT : weight
}

export interface WorkScore {
  /** From 0 to 1. */
  score: number
  bestRow: number
}

/** How much of the question each session's best single line covers: one error, path, name or command. By key. */
export function scoreWork(lineCount: number, terms: readonly TermHits[]): Map<number, WorkScore> {
  const found = new Map<number, number>()
  const named = new Set<number>()
  let ceiling = 0
  for (const term of terms) {
    const { kind, rows } = term
    const counted = weightOf(term, terms.length === 1) * passageRarity(rows.length, lineCount)
    ceiling += counted
    for (const row of rows) {
      found.set(row, (found.get(row) ?? 0) + counted)
      if (kind === 'name') named.add(row)
    }
  }

  // A question made only of common words, such as "run the tests", is not answered by a line that has them all.
  ceiling = Math.max(ceiling, passageRarity(1, lineCount))
  const scores = new Map<number, WorkScore>()
  for (const [row, weight] of found) {
    // Among thousands of lines, some share a few words with any question. A whole name is no such accident.
    const share = (weight / ceiling) ** (named.has(row) ? 1 : 2)
    const score = share * WORTH[WORK_ORIGINS[originIndexOf(row)] ?? 'command']
    if (score > (scores.get(keyOf(row))?.score ?? 0)) scores.set(keyOf(row), { score, bestRow: row })
  }
  return scores
}
