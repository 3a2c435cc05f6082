import type { TermHits } from './look-up.ts'
import { passageRarity, sessionRarity } from './rarity.ts'
import { keyOf, originIndexOf, positionOf, PROSE_ORIGINS } from './rows.ts'

/** BM25's constants: how fast repeats stop counting, and how much length is held against a session. */
const SATURATION = 1.2
const LENGTH_PENALTY = 0.9
/** A session that asked has the question word for word, and must still lose to the one that knew. */
const ASKED_WORTH = 0.2
const ASKED = PROSE_ORIGINS.indexOf('asked')

export interface ProseScore {
  /** From 0 to 1. */
  score: number
  /** The session's length, as a multiple of the mean. */
  length: number
  /** Row id of the passage to quote, unless only the session's heading matched. */
  bestRow: number | undefined
}

interface Tally {
  length: number
  /** Where the session's slots begin, in the arrays that hold the weight found in each passage and window. */
  start: number
  whole: number
  mentions: number
  bestWindow: number
  bestPassage: number
  bestRow?: number
}

const saturate = (count: number, lengthNorm = 1) => count / (count + SATURATION * lengthNorm)
const worthOf = (row: number) => (originIndexOf(row) === ASKED ? ASKED_WORTH : 1)
const add = (weights: Float32Array, slot: number, weight: number) => (weights[slot] = (weights[slot] ?? 0) + weight)

/**
 * A weighted mean of four scores, each as a share of the most that the question could score. Two find what a session
 * is about: its BM25 as a whole, and its part in all mentions of the terms. Two find one exchange in a long session:
 * the BM25 of its best window of two passages, and of its best single one. Keyed by session key.
 *
 * FTS5's own `bm25()` cannot do this: it knows one unit of text, and gives no weight at all to an index of two rows.
 */
export function scoreProse(
  sessions: readonly { key: number; prose: number }[],
  terms: readonly Pick<TermHits, 'weight' | 'rows'>[],
): Map<number, ProseScore> {
  const passageCount = sessions.reduce((sum, { prose }) => sum + prose, 0)
  const tallies = new Map<number, Tally>()
  let slots = 0
  for (const { key, prose } of sessions) {
    const length = (prose * sessions.length) / passageCount
    tallies.set(key, { length, start: slots, whole: 0, mentions: 0, bestWindow: 0, bestPassage: 0 })
    slots += prose + 1
  }
  const passages = new Float32Array(slots)
  const windows = new Float32Array(slots)

  function addToPassages(tally: Tally, rows: readonly number[], termWeight: number): void {
    let previous = -2
    for (const row of rows) {
      const slot = tally.start + positionOf(row)
      const weight = termWeight * worthOf(row)
      const withPrevious = add(
        windows,
        slot,
        weight * (previous === slot - 1 ? saturate(2) - saturate(1) : saturate(1)),
      )
      tally.bestWindow = Math.max(tally.bestWindow, withPrevious, add(windows, slot + 1, weight * saturate(1)))
      const alone = add(passages, slot, weight)
      if (slot > tally.start && alone > tally.bestPassage) {
        tally.bestPassage = alone
        tally.bestRow = row
      }
      previous = slot
    }
  }

  let wholeCeiling = 0
  let windowCeiling = 0
  for (const { weight, rows } of terms) {
    const bySession = Map.groupBy(rows, keyOf)
    const wholeWeight = weight * sessionRarity(bySession.size, sessions.length)
    const windowWeight = weight * passageRarity(rows.length, passageCount)
    wholeCeiling += wholeWeight
    windowCeiling += windowWeight
    for (const [key, own] of bySession) {
      const tally = tallies.get(key)
      if (!tally) continue
      const count = own.reduce((sum, row) => sum + worthOf(row), 0)
      const found = saturate(own.length, 1 - LENGTH_PENALTY + LENGTH_PENALTY * tally.length)
      tally.whole += (wholeWeight * found * count) / own.length
      tally.mentions += (windowWeight * count) / (rows.length + 1)
      addToPassages(tally, own, windowWeight)
    }
  }

  const scores = new Map<number, ProseScore>()
  for (const [key, { whole, mentions, bestWindow, bestPassage, length, bestRow }] of tallies) {
    if (whole === 0) continue
    const sum = whole / wholeCeiling + (bestWindow + 2 * bestPassage * saturate(1) + mentions / 2) / windowCeiling
    scores.set(key, { score: sum / 4.5, length, bestRow })
  }
  return scores
}
