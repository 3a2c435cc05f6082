import { dirname, relative } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { isAgentLoopRequest, type GenerateOptions, type Message } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent, SessionHeader } from '@deepseek-ai/dsh-session'
import { withDeadline } from '../outcome/deadline.ts'
import { eventsOf } from './log.ts'
import { homePath } from './paths.ts'
import { isMarkedChild } from './registry.ts'
import { optionalService } from './services.ts'

export interface StoredSession {
  header: SessionHeader
  /** Changes whenever the log does. */
  revision: string
}

export interface SessionLog {
  header: SessionHeader
  events: readonly SessionEvent[]
}

interface Persistence {
  locate?(header: SessionHeader): { path: string } | undefined
  /** DSH 0.1. */
  listSnapshots?(signal?: AbortSignal): Promise<StoredSession[]>
  readFrom(id: string, seq: 0, signal?: AbortSignal): Promise<{ meta: SessionHeader; events: SessionEvent[] }>
  /** DSH 0.2. */
  list(options: { signal?: AbortSignal }): Promise<StoredSession[]>
}

interface Query {
  readSurface(id: string): Promise<{ events: SessionEvent[] }>
  /** DSH 0.2. */
  observeSession?(
    id: string,
    options: { signal?: AbortSignal; projectionMode: 'none' },
  ): Promise<SessionLog & Disposable>
}

const FLUSH = { timeoutMs: 5000 }
/** DSH 0.2 ends the revision of a log in an older format with a hash of every log, which any Turn anywhere changes. */
const HASH_OF_ALL_LOGS = /:[\da-f]{64}$/

const persistenceOf = (ctx: Context) => optionalService<Persistence>(ctx, 'sessionPersistence')
const queryOf = (ctx: Context) => optionalService<Query>(ctx, 'sessionQuery')
const sessionsOf = (ctx: Context) => optionalService<Context['sessions']>(ctx, 'sessions')

export const liveSession = (ctx: Context, id: string) => sessionsOf(ctx)?.get(id as Session['id'])
export const isSubagent = ({ origin }: SessionHeader) => origin === 'subagent'

/** The session whose agent makes this call. Titles, compaction and side calls have none. */
export function callingSession(ctx: Context, request: GenerateOptions): Session | undefined {
  return isAgentLoopRequest(request) && request.sessionId ? liveSession(ctx, request.sessionId) : undefined
}

/** The open session that started a subagent. A fork has a parent too, but not this kind. */
export function ownerOf(ctx: Context, { header }: Session): Session | undefined {
  return isSubagent(header) && header.parentSession ? liveSession(ctx, header.parentSession) : undefined
}

/** Whether any Confer plugin started this session, or one that it descends from. */
export function isConferChild(ctx: Context, session: Session): boolean {
  const owner = ownerOf(ctx, session)
  return isMarkedChild(session) || (owner !== undefined && isConferChild(ctx, owner))
}

/** Resolves once the session's log is on disk. */
export async function flushSession(ctx: Context, session: Session): Promise<void> {
  const flushed = await withDeadline(FLUSH, async () => sessionsOf(ctx)?.flush(session))
  if (!flushed.ok) throw new Error(flushed.failure.message)
}

export function hasStoredSessions(ctx: Context): boolean {
  return persistenceOf(ctx) !== undefined
}

/** The folder of a session's log, from the home, so that it holds in a copy of that too. */
export function logFolderOf(ctx: Context, header: SessionHeader): string | undefined {
  const path = persistenceOf(ctx)?.locate?.(header)?.path
  return path && relative(homePath(ctx), dirname(path))
}

/** Every session on disk, without reading its log. */
export async function listStoredSessions(ctx: Context, signal?: AbortSignal): Promise<StoredSession[]> {
  const persistence = persistenceOf(ctx)
  if (!persistence) return []
  if (persistence.listSnapshots) return persistence.listSnapshots(signal)
  const listed = await persistence.list({ signal })
  return listed.map(({ header, revision }) => ({ header, revision: revision.replace(HASH_OF_ALL_LOGS, '') }))
}

/** Reads a session without waking it. `sessionQuery.readSession` would list every session first, for each read. */
export async function readSessionLog(ctx: Context, id: string, signal?: AbortSignal): Promise<SessionLog> {
  const live = liveSession(ctx, id)
  if (live) return { header: live.header, events: eventsOf(live) }

  const observed = await queryOf(ctx)?.observeSession?.(id, { signal, projectionMode: 'none' })
  if (observed) {
    const log = { header: observed.header, events: [...observed.events] }
    observed[Symbol.dispose]()
    return log
  }
  const persistence = persistenceOf(ctx)
  if (!persistence) throw new Error('This host keeps no sessions on disk.')
  const { meta, events } = await persistence.readFrom(id, 0, signal)
  return { header: meta, events }
}

/** The messages that the session's model would be sent next, after any compaction. */
export async function readSessionHistory(ctx: Context, id: string): Promise<Message[]> {
  const live = liveSession(ctx, id)
  if (live) return live.deriveMessages()

  const query = queryOf(ctx)
  if (!query) throw new Error('This host cannot read a session that is not open.')
  const { events } = await query.readSurface(id)
  const messages = events.map((event) =>
    event.type === 'user/message' ? event.data : (event.data as { message?: Message }).message,
  )
  // A message without content is logged only for its usage.
  return messages.filter((message): message is Message => !!message && message.content.length > 0)
}

/** Only the Web app archives sessions. */
export function archivedSessionIds(ctx: Context): ReadonlySet<string> {
  return new Set(optionalService<{ archivedSessionIds: string[] }>(ctx, 'workspaceRegistry')?.archivedSessionIds)
}
