import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'

/** A live session's log. DSH 0.2 replaces `events` with `snapshotEvents()`. */
export function eventsOf(session: Session): readonly SessionEvent[] {
  const newer = session as { snapshotEvents?: () => readonly SessionEvent[] }
  return newer.snapshotEvents?.() ?? session.events
}
