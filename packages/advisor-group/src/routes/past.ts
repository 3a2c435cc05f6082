import { RouteError, SessionQuery, valueOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { forgetRuns } from '../memory/forget.ts'
import { readableRuns } from '../memory/privacy.ts'
import type { Plugin } from '../plugin.ts'
import { searchConsultations } from '../store/history.ts'
import type { HistoryView, PastConsultation } from '../wire.ts'
import { viewOf } from './card.ts'

const QUESTION_SHOWN = 300
const HistoryQuery = v.object({
  search: v.pipe(v.optional(v.string(), ''), v.maxLength(200)),
  limit: v.pipe(v.optional(v.string(), '10'), v.digits(), v.transform(Number), v.minValue(1), v.maxValue(2000)),
})

/** Past consultations, for the settings page. One from a private session can be deleted there, but not read. */
export function servePast(plugin: Plugin): void {
  const { routes, runs, runtime } = plugin

  routes.get('consultations', HistoryQuery, ({ search, limit }): HistoryView => {
    const words = search.split(/\s+/).filter(Boolean)
    const searches = (sessionId: string) => !runtime.privacy.isPrivate(sessionId)
    const ids = valueOrRefuse(searchConsultations(runs.store, { words, limit: limit + 1, searches }))
    return { consultations: ids.slice(0, limit).map((id) => summaryOf(plugin, id)), more: ids.length > limit }
  })

  routes.get('consultation', SessionQuery, ({ sessionId }) => {
    const views = readableRuns(plugin, undefined, sessionId).map((run) => viewOf(plugin, run))
    if (views.length === 0) throw new RouteError(404, { en: 'There is no such consultation.', zh: '没有这次咨询。' })
    return { views }
  })

  routes.post('delete', SessionQuery, async ({ sessionId }) => {
    const own = runs.find({ consultationId: sessionId })
    if (own.some(({ state }) => state === 'running')) {
      throw new RouteError(409, { en: 'Stop the consultation first.', zh: '请先停止这次咨询。' })
    }
    const ids = own.map(({ id }) => id)
    valueOrRefuse(await forgetRuns(runs, ids))
    return { deleted: own.length > 0 }
  })
}

function summaryOf(plugin: Plugin, id: string): PastConsultation {
  const [first, ...followUps] = readableRuns(plugin, undefined, id)
  if (!first) return { id, at: plugin.runs.find({ consultationId: id })[0]?.startedAt ?? 0 }
  const { question, startedAt: at, workspace, seats, state } = first
  const advisors = seats.map(({ name }) => name)
  return {
    id,
    at,
    about: { question: question.slice(0, QUESTION_SHOWN), workspace, advisors, state, followUps: followUps.length },
  }
}
