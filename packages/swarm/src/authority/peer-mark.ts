import { isFromHuman, markOf, type Message, type Sandbox, type SessionEvent } from '@dsh-confer/core/host'
import type { PeerNote } from '../wire.ts'

export const PLUGIN = 'swarm'

/** Logged with every message from another session, so that hops and holds survive a reload or a restart. */
export type PeerMark = PeerNote & {
  askIds: string[]
  hop: number
  /** What the sessions behind the message could write. The Turn that takes it gets no more. */
  sandboxes: Sandbox[]
}

export function peerMarkOf(message: Message): PeerMark | undefined {
  const mark = markOf(message)
  return mark?.plugin === PLUGIN ? (mark.data as PeerMark | undefined) : undefined
}

/** The marks of the messages that the latest Turn took. */
export function marksOfLatestTurn(events: readonly SessionEvent[]): PeerMark[] {
  const start = events.findLastIndex((event) => event.type === 'turn/start')
  return events.slice(start + 1).flatMap((event) => (event.type === 'user/message' && peerMarkOf(event.data)) || [])
}

/** Where a new ask stands in its chain. Only a human starts the count again: an answer posted back does not. */
export function lineageOf(events: readonly SessionEvent[]): { hop: number; parentAskId?: string } {
  const cause = events.findLast(
    (event) => event.type === 'user/message' && (isFromHuman(event.data) || peerMarkOf(event.data)),
  )
  const mark = cause?.type === 'user/message' ? peerMarkOf(cause.data) : undefined
  return mark ? { hop: mark.hop + 1, parentAskId: mark.askIds[0] } : { hop: 0 }
}
