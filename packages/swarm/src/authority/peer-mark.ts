import { isFromHuman, markOf } from '@dsh-confer/core/host'
import type { ConferMark, Message, Sandbox, SessionEvent } from '@dsh-confer/core/host'
import type { PeerNote } from '../wire.ts'

export const PLUGIN = 'swarm'

/** Logged with every message from another session, so that hops and holds survive a reload or a restart. */
export type PeerMark = PeerNote & {
  askIds: string[]
  hop: number
  /** Of a question: the session that asks, and those whose questions it is passing on. Older ones have none. */
  askers?: string[]
  /** What the sessions behind the message could write. The Turn that takes it gets no more. */
  sandboxes: Sandbox[]
}

export function peerMarkOf(message: Message): PeerMark | undefined {
  const mark = markOf(message)
  return mark?.plugin === PLUGIN ? (mark.data as PeerMark | undefined) : undefined
}

export function askersOf(mark: ConferMark | undefined): string[] {
  return (mark?.plugin === PLUGIN && (mark.data as PeerMark | undefined)?.askers) || []
}

/** A question that does not say whose it is may be a private session's. */
export function isPrivateQuestion(mark: ConferMark | undefined, isPrivate: (id: string) => boolean): boolean {
  if (mark?.plugin !== PLUGIN || mark.data?.kind !== 'question') return false
  const askers = askersOf(mark)
  return askers.length === 0 || askers.some(isPrivate)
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
