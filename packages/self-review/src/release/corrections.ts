import { injectedMessage } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'
import { correctionNotice } from '../review/wording.ts'

/**
 * In live mode the log keeps an answer as it streamed, so its fix goes to the agent with the next Step. It is not put
 * in the inbox, where it would cost a running Turn one more Step, and no Step waits for a review.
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
    const edits = due.flatMap((run) => run.edits ?? [])
    if (edits.length === 0) return decision
    const notice = injectedMessage(session.header, {
      plugin: 'self-review',
      form: 'notice',
      ...correctionNotice(edits),
    })
    return { ...decision, messages: [notice, ...decision.messages] }
  })
}
