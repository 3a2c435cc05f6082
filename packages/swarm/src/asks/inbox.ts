import {
  eventsOf,
  injectedMessage,
  isSubagent,
  liveSession,
  onAgentOpened,
  queuedMessages,
  sandboxOf,
} from '@dsh-confer/core/host'
import type { Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { firstLine } from '@dsh-confer/core/text'
import { peerMarkOf, PLUGIN, type PeerMark } from '../authority/peer-mark.ts'
import { allowsMore } from '../authority/sandbox.ts'
import { viewOfAsk, type Ask } from './ask.ts'
import { postedAnswers, rowSummary } from './wording.ts'

/** Opens a Turn of the asker with what came of its detached asks. */
export function postAnswers({ ctx }: Runtime, asker: Agent, asks: Ask[]): void {
  const sandboxes = asks.flatMap((ask) => ask.sandboxes)
  const readOnly = sandboxes.some((sender) => allowsMore(sandboxOf(ctx, asker.session), sender))
  const hop = Math.max(...asks.map((ask) => ask.hop))
  const views = asks.map(viewOfAsk)
  const senders = views.map((ask) => ({ name: ask.targetName, line: firstLine(ask.answer || (ask.note ?? '')) }))
  const message = injectedMessage(asker.session.header, {
    plugin: PLUGIN,
    form: 'notice',
    summary: senders.map(({ name, line }) => rowSummary(name, line)).join(' · '),
    text: postedAnswers(views, readOnly),
    data: { kind: 'answer', askIds: asks.map(({ id }) => id), hop, sandboxes, senders } satisfies PeerMark,
  })
  asker.followup(message)
}

/** The store says so only once the log is on disk, which can be after the Turn that took the answer has ended. */
export function hasBeenPosted({ ctx }: Runtime, { id, sessionId }: Ask): boolean {
  const session = liveSession(ctx, sessionId)
  return (session ? eventsOf(session) : []).some((event) => {
    const mark = event.type === 'user/message' ? peerMarkOf(event.data) : undefined
    return mark?.kind === 'answer' && mark.askIds.includes(id)
  })
}

/** The host saves a queue, so after a restart or a reload it can hold questions that nobody awaits. */
export function dropStaleQuestions(runtime: Runtime, isAwaited: (askId: string) => boolean): void {
  onAgentOpened(runtime.ctx, (agent) => {
    if (isSubagent(agent.session.header)) return
    try {
      for (const message of queuedMessages(agent)) {
        const mark = peerMarkOf(message)
        if (mark?.kind === 'question' && !mark.askIds.some(isAwaited)) agent.inbox.remove(message.id)
      }
    } catch (error) {
      runtime.warn(`A stale question could not be withdrawn: ${messageOf(error)}`)
    }
  })
}
