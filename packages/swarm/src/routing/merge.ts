import type { ContentMatch } from './search.ts'
import { hasCjk } from './terms.ts'

/** What the weaker of a session's prose and work adds to the stronger. */
const SUPPORT = 0.2

/**
 * How much of a question a session must cover to fit. `npm run bench -- routing` shows the errors made either way.
 * Characters meet by chance far more often than words do, and the more so in a longer session.
 */
const FIT = {
  words: { coverage: 0.193, lengthExponent: 0 },
  cjk: { coverage: 0.22, lengthExponent: 0.17 },
}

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
const strengthOf = (match: ContentMatch | undefined) => (match ? scoreOf(match.prose, match.work) : 0)

/** Halfway between the best and the mean: one phrasing can be enough, but a match by luck is seldom repeated. */
function blend(scores: readonly number[]): number {
  return (Math.max(...scores) + scores.reduce((sum, score) => sum + score, 0) / scores.length) / 2
}

/** One score for each session. It fits if it does in either script, since it may be held in only one language. */
export function mergeSearches(searches: readonly Search[]): Map<string, MergedMatch> {
  const bests = new Map<string, ContentMatch>()
  for (const { matches } of searches) {
    for (const [id, match] of matches) if (strengthOf(match) > strengthOf(bests.get(id))) bests.set(id, match)
  }
  const scripts = [...Map.groupBy(searches, ({ phrasing }) => fitFor(phrasing))]

  const merged = new Map<string, MergedMatch>()
  for (const [id, best] of bests) {
    const fits = scripts.some(([{ coverage, lengthExponent }, own]) => {
      const covered = own.map(({ matches }) => {
        const { prose = 0, length = 1, work = 0 } = matches.get(id) ?? {}
        return scoreOf(prose / length ** lengthExponent, work)
      })
      return blend(covered) >= coverage
    })
    merged.set(id, { score: blend(searches.map(({ matches }) => strengthOf(matches.get(id)))), fits, best })
  }
  return merged
}
