import type { ContentMatch } from './search.ts'
import { hasCjk } from './terms.ts'

/** What the weaker of a session's prose and work adds to the stronger. */
const SUPPORT = 0.2

/**
 * How much of a question a session must cover to fit, and the powers of its length that are held against it, for its
 * place and for its fit. Characters meet by chance far more often than words do, and the more so in a longer session.
 * `npm run bench -- routing` shows the errors made either way.
 */
const SCRIPTS = {
  words: { coverage: 0.157, rankExponent: 0, fitExponent: 0 },
  cjk: { coverage: 0.235, rankExponent: 0.06, fitExponent: 0.2 },
}

export interface Search {
  phrasing: string
  matches: ReadonlyMap<string, ContentMatch>
}

export interface MergedMatch {
  score: number
  /** What it covers of the question, as a multiple of what it must cover to fit. */
  fit: number
  /** Its match with the phrasing that suits it best. */
  best: ContentMatch
}

const scriptOf = ({ phrasing }: Search) => (hasCjk(phrasing) ? SCRIPTS.cjk : SCRIPTS.words)

function scoreOf(match: ContentMatch | undefined, lengthExponent: number): number {
  if (!match) return 0
  const prose = match.prose / match.length ** lengthExponent
  return Math.max(prose, match.work) + SUPPORT * Math.min(prose, match.work)
}

/** Halfway between the best and the mean: one phrasing can be enough, but a match by luck is seldom repeated. */
function blend(scores: readonly number[]): number {
  return (Math.max(...scores) + scores.reduce((sum, score) => sum + score, 0) / scores.length) / 2
}

/** One score for each session. It fits if it does in either script, since it may be held in only one language. */
export function mergeSearches(searches: readonly Search[]): Map<string, MergedMatch> {
  const scripted = searches.map((search) => ({ matches: search.matches, script: scriptOf(search) }))
  const scripts = [...Map.groupBy(scripted, ({ script }) => script)]
  const merged = new Map<string, MergedMatch>()
  for (const id of new Set(searches.flatMap(({ matches }) => [...matches.keys()]))) {
    const scores = scripted.map(({ matches, script }) => scoreOf(matches.get(id), script.rankExponent))
    const fits = scripts.map(
      ([{ coverage, fitExponent }, own]) =>
        blend(own.map(({ matches }) => scoreOf(matches.get(id), fitExponent))) / coverage,
    )
    const best = searches[scores.indexOf(Math.max(...scores))]?.matches.get(id)
    if (best) merged.set(id, { score: blend(scores), fit: Math.max(...fits), best })
  }
  return merged
}
