import { liveUpdate, type Routes } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Desk } from './answer.ts'
import type { Records } from './records.ts'
import { isNews } from './report.ts'
import type { ChangesView, MarksView, SessionView, UndeliveredView } from './wire.ts'

const Id = v.pipe(v.string(), v.maxLength(256))
const OfSession = v.object({ sessionId: Id, cursor: v.optional(Id) })
const OfMessage = v.object({ messageId: Id, cursor: v.optional(Id) })

export function serveRoutes(routes: Routes, { active, records }: Desk): void {
  const heldIn = (sessionId: string) =>
    [...active].find((answer) => answer.session.id === sessionId && !answer.released.aborted)
  // Text under review is on record too, in case of a crash.
  const undeliveredIn = (sessionId: string) =>
    records.undelivered(sessionId).filter(({ id }) => id !== heldIn(sessionId)?.id)

  routes.getPublic('state', v.object({ sessionId: v.optional(Id) }), ({ sessionId }) => {
    const answer = [...active].findLast(
      ({ session, checkingSince }) => checkingSince !== undefined && (!sessionId || session.id === sessionId),
    )
    if (!answer) return { reviewing: false }
    return { reviewing: true, startedAt: answer.checkingSince, draftChars: answer.draftChars }
  })

  routes.get('live', OfSession, ({ sessionId, cursor }) => {
    const held = heldIn(sessionId)
    const view: SessionView = {
      holding: held && { draftChars: held.draftChars, checkingSince: held.checkingSince },
      undelivered: undeliveredIn(sessionId).length,
    }
    return liveUpdate(view, held !== undefined, cursor)
  })

  routes.post('show', OfSession, ({ sessionId }) => {
    const held = heldIn(sessionId)
    held?.showNow()
    return { released: held !== undefined }
  })

  routes.get('undelivered', OfSession, ({ sessionId }): UndeliveredView => {
    const drafts = undeliveredIn(sessionId).map(({ at, draft = '' }) => ({ at, text: draft }))
    return { drafts: drafts.toReversed() }
  })

  routes.post('discard', OfSession, ({ sessionId }) => {
    for (const { id } of undeliveredIn(sessionId)) records.remove(id)
    return {}
  })

  // By message and not by session, so that a fork shows the marks of the answers that it inherited.
  routes.get('marks', OfMessage, ({ messageId, cursor }) => {
    const answers = answersOfTurn(records, messageId)
    const running = answers.some(({ mark }) => mark.state === 'pending')
    const shown = answers.filter((answer) => answer.messageId === messageId || isNews(answer.mark))
    return liveUpdate(shown, running, cursor)
  })

  routes.get('changes', OfMessage, ({ messageId }): ChangesView => {
    const record = records.get(messageId)
    return record?.edits ? { draft: record.draft, edits: record.edits } : {}
  })
}

/** The host has a place for marks only under a Turn's last answer, so that one speaks for those before it. */
function answersOfTurn(records: Records, messageId: string): MarksView {
  const record = records.get(messageId)
  if (!record) return []
  const earlier = records
    .ofTurn(record.sessionId, record.turn)
    .filter(({ id, at }) => id !== messageId && at <= record.at)
  return [...earlier, record].flatMap(({ id, mark, edits }) => {
    const reasons = mark?.state === 'suggested' ? edits?.map(({ reason }) => reason) : undefined
    return mark ? [{ messageId: id, mark, reasons }] : []
  })
}
