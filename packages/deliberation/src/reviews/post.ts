import { eventsOf, injectedMessage, type Agent } from '@dsh-confer/core/host'
import { fence, firstLine } from '@dsh-confer/core/text'
import { latestTurnNumber } from '@dsh-confer/core/turn'
import { briefOf, changesOf } from '../changes/result.ts'
import type { Deliberation } from '../wire.ts'

const CAVEAT =
  'The reviewer can be wrong. "found" means only that the quote exists, and "unverified" that no quote backs the item.'
const CAVEAT_ON_LINES =
  'The reviewer can be wrong. "foundIn" means only that the quote exists. "shownBy" says how to check a finding.'
const WEIGH_IT =
  'This is an automatic review of your turn, not a message from the user. If a finding holds, act on it. ' +
  'Then give the user your complete final answer, in their language.'
const FOR_LATER = 'This is a review of earlier work, which the user has seen. Use it where their message needs it.'

/** Tells the Primary of reviews that it did not ask for. Only the Turn under review goes on for that: none is opened. */
export function postReviews(agent: Agent, reviews: Deliberation[]): void {
  const openTurn = agent.status === 'running' ? latestTurnNumber(eventsOf(agent.session)) : undefined
  for (const run of reviews) {
    const { id, turn, trigger } = run
    const { summary, review, caveat } = contentOf(run)
    const automatic = trigger === 'automatic' && turn === openTurn
    const message = injectedMessage(agent.session.header, {
      plugin: 'deliberation',
      form: 'notice',
      summary: firstLine(summary),
      text: `${fence('review', JSON.stringify(review))}\n\n${caveat} ${automatic ? WEIGH_IT : FOR_LATER}`,
      data: { runId: id, automatic },
    })
    if (automatic) agent.steer(message)
    else agent.inject(message)
  }
}

function contentOf(run: Deliberation): { summary: string; review: object; caveat: string } {
  const changes = changesOf(run)
  if (changes) {
    return {
      summary: changes.findings[0]?.text ?? 'Automatic review',
      review: briefOf(changes),
      caveat: CAVEAT_ON_LINES,
    }
  }
  const { packet, omitted, label = '' } = run.branches[0] ?? {}
  return { summary: packet?.items?.[0]?.content ?? label, review: { ...packet, omitted }, caveat: CAVEAT }
}
