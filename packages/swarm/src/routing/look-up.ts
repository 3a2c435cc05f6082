import type { QueryTerm } from './query.ts'

/** How many rows of each term are read first. For most telling terms, that is all of them. */
const SAMPLE_ROWS = 250
/** How many rows of the commoner terms one question may read. This is what bounds the time of a search. */
const ROW_BUDGET = 20_000

export interface TermHits extends QueryTerm {
  /** Row ids of the passages that hold the term, ascending. */
  rows: readonly number[]
}

interface Table {
  rowsWith(phrase: readonly string[], limit?: number): number[]
}

/** The passages that hold each term. In a large index the commonest terms, which say least, are left out. */
export function lookUp(table: Table, terms: readonly QueryTerm[]): TermHits[] {
  const words = terms.flatMap(({ phrase }) => (phrase.length === 1 ? phrase : []))
  const rowsByWord = lookUpWords(table, words)
  return terms.flatMap((term) => {
    const [first, second] = term.phrase.map((word) => rowsByWord.get(word))
    if (term.phrase.length === 1) return first ? [{ ...term, rows: first }] : []
    if (!first || !second) return []
    return [{ ...term, rows: first.length > 0 && second.length > 0 ? table.rowsWith(term.phrase) : [] }]
  })
}

function lookUpWords(table: Table, words: readonly string[]): Map<string, number[]> {
  const rowsByWord = new Map<string, number[]>()
  const common: { word: string; reach: number }[] = []
  for (const word of words) {
    const sample = table.rowsWith([word], SAMPLE_ROWS)
    if (sample.length < SAMPLE_ROWS) rowsByWord.set(word, sample)
    else common.push({ word, reach: sample.at(-1) ?? 0 })
  }

  // The further into the index its sample reached, the rarer a word is.
  let budget = ROW_BUDGET
  for (const { word } of common.sort((a, b) => b.reach - a.reach)) {
    const rows = table.rowsWith([word], budget + 1)
    if (rows.length > budget) break
    rowsByWord.set(word, rows)
    budget -= rows.length
  }
  return rowsByWord
}
