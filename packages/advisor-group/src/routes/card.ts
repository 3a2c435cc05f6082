import { hash } from 'node:crypto'
import type { LiveUpdate } from '@dsh-confer/core/wire'
import * as v from 'valibot'
import type { Desk } from '../consultation/desk.ts'
import { countDissenters } from '../discussion/dissent.ts'
import { headCountOf } from '../discussion/head-count.ts'
import type { CardDelta, CardView, Sitting } from '../wire.ts'

const RECONNECT_MS = 500

export const Id = v.pipe(v.string(), v.maxLength(500))
const Cursor = v.optional(v.pipe(v.string(), v.maxLength(2000)))
const CardQuery = v.object({
  sessionId: Id,
  callId: Id,
  since: v.pipe(v.optional(v.string(), '0'), v.maxLength(16), v.digits(), v.transform(Number)),
  consultationId: v.optional(Id),
  cursor: Cursor,
})

export function serveCard(desk: Desk): void {
  const { routes, archive } = desk
  routes.get('live', CardQuery, (query) => changesSince(viewOf(desk, archive.find(query)), query.cursor))

  // One event and the end of the response. An EventSource reconnects by itself, and 204 tells it to stop.
  routes.getRaw('stream', v.object({ sessionId: Id, lastEventId: Cursor }), ({ sessionId, lastEventId }, response) => {
    const view = viewOf(desk, archive.sittingsOf(sessionId).at(-1))
    const { cursor, running } = changesSince(view, undefined)
    const isKnown = cursor === (response.req.headers['last-event-id'] ?? lastEventId)
    if (!view.sitting || (isKnown && !running)) return void response.writeHead(view.sitting ? 204 : 404).end()
    response.writeHead(200, { 'content-type': 'text/event-stream; charset=utf-8', 'cache-control': 'no-store' })
    response.end(`retry: ${RECONNECT_MS}\nid: ${cursor}\n${isKnown ? '' : `data: ${JSON.stringify(view)}\n`}\n`)
  })
}

function viewOf({ settings, archive }: Desk, found: Sitting | undefined): CardView {
  const { theme, showTimestamps, autoExpand } = settings.get().ui
  const look = { theme, showTimestamps, autoExpand }
  if (!found) return { look, messages: [] }
  const { messages, calls: _calls, ...facts } = found
  const followedUp = found.status !== 'running' && archive.isFollowedUp(found)
  return {
    look,
    messages,
    sitting: { ...facts, headCount: headCountOf(found), dissenters: countDissenters(found), followedUp },
  }
}

/** The cursor has a digest for each message, so a poll carries the bubble that is streaming and not the whole chat. */
function changesSince({ messages, ...head }: CardView, known = ''): LiveUpdate<CardDelta> {
  const digests = [head, ...messages].map((part) => hash('sha256', JSON.stringify(part), 'base64url').slice(0, 8))
  const cursor = digests.join('.')
  const running = head.sitting?.status === 'running'
  if (cursor === known) return { cursor, running }

  const knownDigests = known.split('.')
  const changed = messages.map((message, index) => (digests[index + 1] === knownDigests[index + 1] ? null : message))
  return { cursor, running, value: { ...head, messages: changed } }
}
