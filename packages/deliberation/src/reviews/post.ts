import { eventsOf, injectedMessage, type Agent } from '@dsh-confer/core/host'
import { fence, firstLine } from '@dsh-confer/core/text'
import { latestTurnNumber } from '@dsh-confer/core/turn'
import type { Deliberation } from '../wire.ts'

const CAVEAT =
  'The reviewer can be wrong. "found" means only that the quote exists, and "unverified" that no quote backs the item.'
const WEIGH_IT =
  'This is an automatic review of your turn, not a message from the user. If a finding holds, act on it. ' +
  'Then give the user your complete final answer, in their language.'
const FOR_LATER = 'This is a review of your last turn, which the user has seen. Use it where their message needs it.'

/** Tells the Primary of reviews that it did not ask for. Only the Turn under review goes on for that: none is opened. */
export function postReviews(agent: Agent, reviews: Deliberation[]): void {
  const openTurn = agent.status === 'running' ? latestTurnNumber(eventsOf(agent.session)) : undefined
  for (const { id, turn, trigger, branches } of reviews) {
    const { packet, omitted, label = '' } = branches[0] ?? {}
    const automatic = trigger === 'automatic' && turn === openTurn
    const message = injectedMessage(agent.session.header, {
      plugin: 'deliberation',
      form: 'notice',
      summary: firstLine(packet?.items?.[0]?.content ?? label),
      text: `${fence('review', JSON.stringify({ ...packet, omitted }))}\n\n${CAVEAT} ${automatic ? WEIGH_IT : FOR_LATER}`,
      data: { runId: id, automatic },
    })
    if (automatic) agent.steer(message)
    else agent.inject(message)
  }
}
