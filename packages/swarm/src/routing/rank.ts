import { mergeSearches, type MergedMatch, type Search } from './merge.ts'
import { findNamed, type Naming } from './names.ts'
import type { RouteCandidate, RouteReason, RouteResult, RoutableSession } from './types.ts'

/** What running, and having just been active, each add to a score: enough to settle a near tie and no more. */
const TIE_MARGIN = 0.03
const RECENCY_HALF_LIFE_MS = 7 * 24 * 60 * 60 * 1000
/** Only an error or a changed file that is nearly the whole question scores this much. */
const EXACT_WORK = 0.6
/** A session that answers in other words often gets only this far toward fitting. */
const NEAR_FIT = 0.5

const PRECEDENCE: Record<RouteReason['kind'], number> = { role: 0, title: 1, directory: 2, content: 3 }

export interface RankRequest {
  /** The question first, then its other wordings. */
  phrasings: readonly string[]
  sessions: readonly RoutableSession[]
  limit: number
  now: number
}

export type Ranking = Omit<RouteResult, 'index'>

function liveliness({ running, updatedAt }: RoutableSession, now: number): number {
  const recency = updatedAt === undefined ? 0 : 0.5 ** (Math.max(0, now - updatedAt) / RECENCY_HALF_LIFE_MS)
  return running ? 2 : recency
}

/** A name may be in a question by chance: a folder in a pasted error, or a title made from the same question. */
function namedSessions({ phrasings, sessions }: RankRequest, matches: ReadonlyMap<string, MergedMatch>) {
  const hasExact = [...matches.values()].some(({ best }) => best.work >= EXACT_WORK)
  const counts = ([id, { reason, meant }]: [string, Naming]) => {
    if (meant || hasExact) return meant
    return reason.kind !== 'title' || matches.get(id)?.best.evidence().excerpt?.origin !== 'asked'
  }
  return new Map(phrasings.toReversed().flatMap((phrasing) => [...findNamed(phrasing, sessions)].filter(counts)))
}

/** Orders by how a session is named, then by content. Running state, recency and size break ties, in that order. */
export function rank(request: RankRequest, searches: readonly Search[]): Ranking {
  const matches = mergeSearches(searches)
  const named = namedSessions(request, matches)
  const entries = request.sessions
    .filter(({ id }) => named.has(id) || matches.has(id))
    .map((session) => {
      const name = named.get(session.id)?.reason
      const match = matches.get(session.id)
      const lively = liveliness(session, request.now)
      return {
        id: session.id,
        name,
        match,
        precedence: PRECEDENCE[name?.kind ?? 'content'],
        strength: (match?.score ?? 0) * (1 + TIE_MARGIN * lively),
        lively,
        size: match?.best.length ?? 0,
      }
    })
    .sort((a, b) => a.precedence - b.precedence || b.strength - a.strength || b.lively - a.lively || b.size - a.size)
    .slice(0, request.limit)

  const candidates = entries.map(({ id, name, match }): RouteCandidate => {
    const { terms = [], excerpt } = match?.best.evidence() ?? {}
    return {
      sessionId: id,
      reason: name ?? { kind: 'content', terms },
      score: match?.score ?? 0,
      isNear: (match?.fit ?? 0) >= NEAR_FIT,
      excerpt: excerpt?.text ?? '',
      excerptFrom: excerpt?.origin,
    }
  })
  return { fits: entries.some(({ name, match }) => name !== undefined || (match?.fit ?? 0) >= 1), candidates }
}
