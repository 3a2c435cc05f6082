import { refusal } from '../sessions/refusal.ts'
import type { Candidate, CandidateReason } from '../wire.ts'
import { refused, sessionRow, type ToolValue } from './value.ts'

/** Words cannot tell a session that knows from one on a neighbouring topic. The model that reads the excerpts can. */
const WEIGH_THEM =
  'These sessions may know, but were found by words alone. Ask one, by calling again with its id as the target, if ' +
  'the question names it, or its name or excerpt shows that it dealt with this very matter. If they are only on ' +
  'related topics, no session fits.'

export const unasked = (advice: string) => refused(refusal('target-unspecified', `Nobody was asked. ${advice}`))

/** What `ask_session` returns when it was given no target. */
export function proposalOf(candidates: readonly (Candidate & { why: CandidateReason })[]): ToolValue {
  return {
    ...unasked(candidates.length > 0 ? WEIGH_THEM : 'No session fits this question.'),
    routeCandidates: candidates.map((candidate) => ({ ...sessionRow(candidate), reason: reasonOf(candidate.why) })),
  }
}

function reasonOf(why: CandidateReason): string {
  return why.kind === 'content' ? `It matches: ${why.terms.join(', ')}` : `The question names its ${why.kind}`
}
