import { refusal } from '../sessions/refusal.ts'
import type { Ranked, Ranking } from '../suggest/candidates.ts'
import { refused, sessionRow, type ToolValue } from './value.ts'

/** Words cannot tell a session that knows from one on a neighbouring topic. The model that reads the excerpts can. */
const WEIGH_THEM =
  'These sessions may know, but were found by words alone. Ask one, by calling again with its id as the target, if ' +
  'the question names it, or its name or excerpt shows that it dealt with this very matter. If they are only on ' +
  'related topics, no session fits.'
const NONE_FITS = 'No session fits this question.'
const WEIGH_NEAREST =
  'The nearest share a few of its words. Ask one, by calling again with its id as the target, only if its excerpt ' +
  'shows that it dealt with this very matter.'

export const unasked = (advice: string) => refused(refusal('target-unspecified', `Nobody was asked. ${advice}`))

/** What `ask_session` returns when it was given no target. */
export function proposalOf({ fits, candidates }: Ranking): ToolValue {
  if (fits) return { ...unasked(WEIGH_THEM), routeCandidates: candidates.map(rowOf) }
  const nearest = candidates.filter(({ isNear, excerpt }) => isNear && excerpt).map(rowOf)
  if (nearest.length === 0) return { ...unasked(NONE_FITS), routeCandidates: [] }
  return { ...unasked(`${NONE_FITS} ${WEIGH_NEAREST}`), routeCandidates: [], nearest }
}

function rowOf(candidate: Ranked) {
  const { why } = candidate
  const reason = why.kind === 'content' ? `It matches: ${why.terms.join(', ')}` : `The question names its ${why.kind}`
  return { ...sessionRow(candidate), reason }
}
