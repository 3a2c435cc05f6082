import { liveSession } from '@dsh-confer/core/host'
import { chargeOf, type Runs } from '@dsh-confer/core/runs'
import { Cursor, Id, liveUpdate, SessionQuery } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Plugin } from './plugin.ts'
import { isNews, isStillWrong } from './release/report.ts'
import { withEdits } from './review/edits.ts'
import { reasonsOf } from './review/wording.ts'
import { withoutDraft, type ReviewRun } from './store.ts'
import type { ChangesView, Mark, MarksView, SessionView, UndeliveredView } from './wire.ts'

const MessageQuery = v.object({ messageId: Id, cursor: Cursor })

export function serveRoutes({ runtime, routes, settings, switches, active, runs }: Plugin): void {
  const heldIn = (sessionId: string) =>
    [...active].find((answer) => answer.session.id === sessionId && !answer.released.aborted)
  const undeliveredIn = (sessionId: string) =>
    runs.find({ sessionId, undelivered: true }).filter(({ state }) => state !== 'running')

  routes.get('live', SessionQuery, ({ sessionId, cursor }) => {
    const held = heldIn(sessionId)
    const session = liveSession(runtime.ctx, sessionId)
    const config = settings.get()
    const undelivered = undeliveredIn(sessionId)
    const latestTurn = (session ? chargeOf(session) : runs.find({ sessionId }, { limit: 1 })[0])?.turn
    const view: SessionView = {
      mayHold: config.mode === 'hold' && session !== undefined && switches.isOn(session, config),
      holding: held && { draftChars: held.draftChars, checkingSince: held.checkingSince },
      undelivered: undelivered.at(-1)?.turn === latestTurn ? undelivered.length : 0,
    }
    return liveUpdate(view, held !== undefined, cursor)
  })

  routes.post('show', SessionQuery, ({ sessionId }) => {
    const held = heldIn(sessionId)
    held?.showNow()
    return { released: held !== undefined }
  })

  routes.get('undelivered', SessionQuery, ({ sessionId }): UndeliveredView => {
    const drafts = undeliveredIn(sessionId).map(({ startedAt, draft = '' }) => ({ at: startedAt, text: draft }))
    return { drafts: drafts.toReversed() }
  })

  routes.post('discard', SessionQuery, ({ sessionId }) => {
    for (const run of undeliveredIn(sessionId)) runs.save(withoutDraft(run))
    return {}
  })

  // By message and not by session, so that a fork shows the marks of the answers that it inherited.
  routes.get('marks', MessageQuery, ({ messageId, cursor }) => {
    const answers = answersOfTurn(runs, messageId)
    const running = answers.some(({ mark }) => mark.state === 'pending')
    const shown = answers.filter((answer) => answer.messageId === messageId || isNews(answer.mark))
    return liveUpdate(shown, running, cursor)
  })

  routes.get('changes', MessageQuery, ({ messageId }): ChangesView => {
    const [run] = runs.find({ messageId })
    if (!run?.edits) return {}
    const { draft = '', edits, mark } = run
    return { draft, edits, ...(mark?.state === 'amended' && { corrected: withEdits(draft, edits) }) }
  })
}

/** The host has a place for marks only under a Turn's last answer, so that one speaks for those before it. */
function answersOfTurn(runs: Runs<ReviewRun>, messageId: string): MarksView {
  const [last] = runs.find({ messageId })
  const ofTurn = last ? runs.find({ sessionId: last.sessionId, turn: last.turn }) : []
  return ofTurn.slice(0, ofTurn.findIndex(({ id }) => id === last?.id) + 1).flatMap((run) => {
    const unmarked: Mark = run.state === 'running' ? { state: 'pending' } : { state: 'unchecked', cause: 'stopped' }
    const { mark = unmarked } = run
    const reasons = isStillWrong(mark) ? reasonsOf(run) : undefined
    return run.messageId === undefined
      ? []
      : [{ runId: run.id, messageId: run.messageId, mark, reasons, undone: run.undone }]
  })
}
