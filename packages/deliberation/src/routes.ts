import { liveUpdate, NO_INPUT } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Plugin } from './run.ts'
import type { Reviews } from './types.ts'

const Id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(500))
const cursor = v.optional(Id)

export function mountRoutes({ routes, journal, settings }: Plugin): void {
  const { toolName } = settings.get()
  routes.get('tool', NO_INPUT, () => ({ name: toolName }))

  routes.get('run', v.object({ sessionId: Id, id: Id, cursor }), (query) => {
    const { sessionId, id } = query
    return liveUpdate(journal.find(sessionId, id) ?? null, journal.isRunning(sessionId, id), query.cursor)
  })

  routes.get('reviews', v.object({ sessionId: Id, cursor }), (query) => {
    const reviews = journal.reviews(query.sessionId)
    const running = reviews.some(({ state }) => state === 'running')
    return liveUpdate<Reviews>({ enabled: settings.get().autoReview.enabled, reviews }, running, query.cursor)
  })

  routes.post('cancel', v.object({ sessionId: Id, id: Id }), ({ sessionId, id }) => {
    journal.cancel(sessionId, id)
    return {}
  })
}
