import { injectedMessage, type Session } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'
import { correctionNotice } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'

export const noticeOf = ({ header }: Session, run: ReviewRun) =>
  injectedMessage(header, { plugin: 'self-review', form: 'notice', ...correctionNotice(run) })

/**
 * In live mode the log keeps an answer as it streamed, so its fix goes to the agent with the next Step, as does an
 * undo. It is not put in the inbox, where it would cost a running Turn one more Step, and no Step waits for a review.
 */
export function tellCorrections({ runtime, runs, settings }: Plugin): void {
  runtime.ctx.on('agent/pre-step', async ({ agent: { session }, step, signal }, next) => {
    const decision = await next()
    if (decision.kind !== 'enter' || signal.aborted) return decision
    const opensTurn = step === 1
    // Without a message the Turn ends here, and a correction is no reason to start one.
    if (opensTurn ? decision.messages.length === 0 : settings.get().mode !== 'live') return decision

    const due = runs.find({ sessionId: session.id, delivery: 'due' })
    for (const run of due) runs.save(Object.assign(run, { delivery: 'delivered' }))
    const notices = due.filter(({ edits }) => edits).map((run) => noticeOf(session, run))
    return notices.length > 0 ? { ...decision, messages: [...notices, ...decision.messages] } : decision
  })
}
