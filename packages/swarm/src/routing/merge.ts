import type { ContentMatch } from './search.ts'
import { hasCjk } from './terms.ts'

/** What the weaker of a session's prose and work adds to the stronger. */
const SUPPORT = 0.2

/**
 * How much of a question a session must cover to fit. `npm run bench -- routing` shows the errors made either way.
 * Characters meet by chance far more often than words do, and the more so in a longer session.
 */
const FIT = {
  words: { coverage: 0.171, lengthExponent: 0 },
  cjk: { coverage: 0.235, lengthExponent: 0.2 },
}
/** Each further phrasing in one script is another chance to fit by luck, so their number raises the bar. */
const TRIES_EXPONENT = 0.25

export interface Search {
  phrasing: string
  matches: ReadonlyMap<string, ContentMatch>
}

export interface MergedMatch {
  score: number
  fits: boolean
  /** Its match with the phrasing that suits it best. */
  best: ContentMatch
}

const fitFor = (phrasing: string) => (hasCjk(phrasing) ? FIT.cjk : FIT.words)
const scoreOf = (prose: number, work: number) => Math.max(prose, work) + SUPPORT * Math.min(prose, work)

/**
 * One score for each session, halfway between its best over the phrasings and its mean: a session held in one language
 * needs only that phrasing, and one that several phrasings find gains by it.
 */
export function mergeSearches(searches: readonly Search[]): Map<string, MergedMatch> {
  const merged = new Map<string, MergedMatch & { highest: number; sum: number }>()
  for (const { phrasing, matches } of searches) {
    const { coverage, lengthExponent } = fitFor(phrasing)
    const tries = searches.filter((other) => fitFor(other.phrasing) === fitFor(phrasing)).length
    const needed = coverage * tries ** TRIES_EXPONENT
    for (const [id, match] of matches) {
      const score = scoreOf(match.prose, match.work)
      const entry = merged.get(id) ?? { score, fits: false, best: match, highest: score, sum: 0 }
      if (score > entry.highest) Object.assign(entry, { best: match, highest: score })
      entry.sum += score
      entry.score = (entry.highest + entry.sum / searches.length) / 2
      entry.fits ||= scoreOf(match.coverage / match.length ** lengthExponent, match.work) >= needed
      merged.set(id, entry)
    }
  }
  return merged
}
