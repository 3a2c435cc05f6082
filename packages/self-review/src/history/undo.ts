import { liveAgent } from '@dsh-confer/core/host'
import { Id, RouteError } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'
import { noticeOf } from '../release/corrections.ts'
import { findingsOf } from './items.ts'

const NOTHING_TO_UNDO = {
  en: 'This answer has no correction whose original is still kept.',
  zh: '这条回答没有仍保留原文的修正。',
}

/** The log cannot be rewritten, so the original is shown below the answer, and the agent hears of it with its next Turn. */
export function serveUndo({ runtime, routes, runs, history }: Plugin): void {
  routes.post('undo', v.object({ sessionId: Id, messageId: Id }), ({ sessionId, messageId }) => {
    const [run] = runs.find({ messageId })
    const state = run?.mark?.state
    if (!run?.edits || (state !== 'corrected' && state !== 'amended')) throw new RouteError(404, NOTHING_TO_UNDO)
    if (run.undone) return {}

    // A live correction that the agent has not heard of needs no taking back.
    runs.save(Object.assign(run, { undone: true, delivery: run.delivery === 'due' ? undefined : 'due' }))
    const fork = sessionId === run.sessionId ? undefined : liveAgent(runtime.ctx, sessionId)
    fork?.inject(noticeOf(fork.session, run))
    history.rate(run.id, findingsOf(run), 'wrong')
    return {}
  })
}
