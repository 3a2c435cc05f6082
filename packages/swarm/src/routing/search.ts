import { wordsOf } from './asking-words.ts'
import { lookUp, type TermHits } from './look-up.ts'
import { queryTermsOf } from './query.ts'
import { keyOf } from './rows.ts'
import { scoreProse, type ProseScore } from './score-prose.ts'
import { scoreWork } from './score-work.ts'
import type { IndexStore } from './store.ts'
import { termsOf } from './terms.ts'
import type { Passage } from './types.ts'

const MAX_REASON_TERMS = 5

export interface ContentMatch extends Pick<ProseScore, 'length'> {
  /** The scores of the session's prose, and of its best line of work. */
  prose: number
  work: number
  /** Reads the index, so it is called for few sessions. */
  evidence(): { terms: string[]; excerpt: Passage | undefined }
}

/**
 * Those of the `offered` sessions that share a term with the question, by id. The others are not counted in any way:
 * the asker's own copy of the question would make its words look common.
 */
export function searchContent(
  store: IndexStore,
  question: string,
  offered: ReadonlySet<string>,
): Map<string, ContentMatch> {
  const sessions = store.sizes().filter(({ id }) => offered.has(id))
  const keys = new Set(sessions.map(({ key }) => key))
  const terms = queryTermsOf(question)
  const hitsIn = (table: IndexStore['prose' | 'work']) =>
    lookUp(table, terms).map((hits) => ({ ...hits, rows: hits.rows.filter((row) => keys.has(keyOf(row))) }))

  const lineCount = sessions.reduce((sum, { work }) => sum + work, 0)
  const proseHits = hitsIn(store.prose)
  const workHits = lineCount > 0 ? hitsIn(store.work) : []
  const proseScores = scoreProse(sessions, proseHits)
  const workScores = scoreWork(lineCount, workHits)

  const matches = new Map<string, ContentMatch>()
  for (const { id, key } of sessions) {
    const prose = proseScores.get(key)
    const work = workScores.get(key)
    if (!prose && !work) continue
    const evidence = () => {
      if (work && work.score >= (prose?.score ?? 0)) {
        return { terms: wordsFound(question, workHits, key), excerpt: store.work.passage(work.bestRow) }
      }
      const excerpt = prose?.bestRow === undefined ? undefined : store.prose.passage(prose.bestRow)
      return { terms: wordsFound(question, proseHits, key), excerpt }
    }
    const { score = 0, length = 1 } = prose ?? {}
    matches.set(id, { prose: score, length, work: work?.score ?? 0, evidence })
  }
  return matches
}

/** The question's words that a session has, as their author wrote them, the rarest first. */
function wordsFound(question: string, hits: readonly TermHits[], key: number): string[] {
  const own = hits.filter(({ rows }) => rows.some((row) => keyOf(row) === key))
  const counts = new Map(own.map(({ phrase, rows }) => [phrase.join(' '), rows.length]))
  return [...new Set(wordsOf(question))]
    .map((word) => {
      const telling = termsOf(word).filter((term) => term.length > 1)
      return { word, count: Math.min(...telling.map((term) => counts.get(term) ?? Infinity)) }
    })
    .filter(({ count }) => count < Infinity)
    .sort((a, b) => a.count - b.count)
    .slice(0, MAX_REASON_TERMS)
    .map(({ word }) => word)
}
