import type { EpochHeader, Session, SessionEvent } from '@deepseek-ai/dsh-session'

/** A live session's log. DSH 0.2 replaces `events` with `snapshotEvents()`. */
export function eventsOf(session: Session): readonly SessionEvent[] {
  const newer = session as { snapshotEvents?: () => readonly SessionEvent[] }
  return newer.snapshotEvents?.() ?? session.events
}

/** The host's types leave this event out. */
export const isTitleEvent = ({ type }: SessionEvent) => (type as string) === 'session/title'

export function titleOf(events: readonly SessionEvent[]): string | undefined {
  return (events.findLast(isTitleEvent)?.data as { title: string } | undefined)?.title
}

/** Every title that the session has had, oldest first. */
export function titlesOf(events: readonly SessionEvent[]): string[] {
  return events.filter(isTitleEvent).map(({ data }) => (data as unknown as { title: string }).title)
}

export function lastRequestOf(events: readonly SessionEvent[]): EpochHeader | undefined {
  return events.findLast((event) => event.type === 'request/header')?.data.header
}
