import { Cursor, Id } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'
import { changesSince, ConsultationCard, pollCard, viewOf } from '../routes/card.ts'
import type { CardDelta } from '../wire.ts'

const RECONNECT_MS = 500

function earlierForm({ run, ...view }: CardDelta) {
  return { ...view, sitting: run && { ...run, status: run.state, problem: run.failure } }
}

/** The card's view under the routes and keys that earlier releases gave it. */
export function serveEarlierViews(plugin: Plugin): void {
  const { routes, runs } = plugin
  routes.get('live', ConsultationCard, async (card) => {
    const { value, ...update } = await pollCard(plugin, card)
    return { ...update, value: value && earlierForm(value) }
  })

  // One event and the end of the response. An EventSource reconnects by itself, and 204 tells it to stop.
  routes.getRaw('stream', v.object({ sessionId: Id, lastEventId: Cursor }), ({ sessionId, lastEventId }, response) => {
    const view = viewOf(plugin, runs.find({ consultationId: sessionId }).at(-1))
    const { cursor, running } = changesSince(view, undefined)
    const isKnown = cursor === (response.req.headers['last-event-id'] ?? lastEventId)
    if (!view.run || (isKnown && !running)) return void response.writeHead(view.run ? 204 : 404).end()
    const data = isKnown ? '' : `data: ${JSON.stringify(earlierForm(view))}\n`
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-store' })
    response.end(`retry: ${RECONNECT_MS}\nid: ${cursor}\n${data}\n`)
  })
}
