import { setImmediate } from 'node:timers/promises'
import {
  archivedSessionIds,
  eventsOf,
  isSubagent,
  listStoredSessions,
  liveAgent,
  readSessionLog,
  titleOf,
  titlesOf,
} from '@dsh-confer/core/host'
import type { Session, SessionHeader, SessionLog, StoredSession } from '@dsh-confer/core/host'
import { LocalizedError, quoting, withDeadline, type Outcome } from '@dsh-confer/core/outcome'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Store } from '@dsh-confer/core/store'
import { maskSecrets } from '@dsh-confer/core/text'
import type { SwarmConfig } from '../config.ts'
import type { PrivateSessions } from '../privacy/private-sessions.ts'
import type { Roles } from '../roles/roles.ts'
import type { Role } from '../wire.ts'
import { activeFirst, nameOf, type SessionEntry } from './entry.ts'
import { Summaries } from './summaries.ts'
import { summarise, type Summary } from './summary.ts'

const TIMEOUT_MS = 60_000
/** How long one call spends on logs that it has not seen. The next call, or the indexer, reads on. */
const READING_MS = 10_000
/** Listing opens every log. Past this many sessions that is slow enough to reuse the result for a while. */
const MANY_SESSIONS = 200
const LISTING_LIFETIME_MS = 30_000
const PRIVACY_UNKNOWN = { en: 'It is not known which sessions are private.', zh: '无法确定哪些会话是私密的。' }

export interface Survey {
  /** Active sessions first. */
  entries: SessionEntry[]
  /** Sessions left out because there was no time to read them. */
  unread: number
  /** Sessions left out because the host cannot read them. */
  unreadable: string[]
}

export interface SurveyOptions {
  signal?: AbortSignal
  /** Read before any other, if it is a session's id. */
  wanted?: readonly string[]
  readingMs?: number
  /** How old a listing of many sessions may be. */
  listingAgeMs?: number
}

export type RosterParts = PluginParts<SwarmConfig> & { store: Store; roles: Roles; privateSessions: PrivateSessions }

/** Every session of this home, live or cold. It wakes none. */
export class Roster {
  readonly #parts: RosterParts
  readonly #summaries: Summaries
  #listing = { sessions: new Map<string, StoredSession>(), at: 0 }

  constructor(parts: RosterParts) {
    this.#parts = parts
    this.#summaries = new Summaries(parts.store)
  }

  survey(options: SurveyOptions = {}): Promise<Outcome<Survey>> {
    const limits = { timeoutMs: TIMEOUT_MS, signals: [options.signal, this.#parts.runtime.unloading] }
    return withDeadline(limits, (signal) => this.#survey({ ...options, signal }))
  }

  async listStored(signal: AbortSignal): Promise<Map<string, StoredSession>> {
    const stored = await listStoredSessions(this.#parts.runtime.ctx, signal)
    // Otherwise every session would just seem to be private, and the index would be emptied.
    const marks = this.#parts.runtime.privacy.marks()
    if (!marks.ok) throw new LocalizedError(quoting(PRIVACY_UNKNOWN, marks.failure.message))
    const sessions = new Map<string, StoredSession>(stored.map((session) => [session.header.id, session]))
    this.#listing = { sessions, at: Date.now() }
    this.#summaries.sweep(new Set(sessions.keys()), (session) => this.isExcluded(session))
    return sessions
  }

  /** Reads a log, and keeps its summary so that no survey has to read it again. */
  async read(id: string, signal: AbortSignal): Promise<SessionLog> {
    const revision = this.#listing.sessions.get(id)?.revision
    try {
      const log = await readSessionLog(this.#parts.runtime.ctx, id, signal)
      await this.#readAncestors(log.header, signal)
      const save = !this.observe(log) && !isSubagent(log.header)
      if (revision) this.#summaries.remember(id, { revision, summary: summarise(log) }, { save })
      return log
    } catch (error) {
      if (revision && !signal.aborted) this.#summaries.remember(id, { revision }, { save: false })
      throw error
    }
  }

  /** Whether a session is private. If what is known of it makes it so, it is marked now. */
  isExcluded({ id, title }: { id: string; title?: string }): boolean {
    const parentId = (this.#live(id) ?? this.#listing.sessions.get(id))?.header.parentSession
    return this.#observe(id, title === undefined ? [] : [title], parentId)
  }

  /** The same, from a whole log. */
  observe({ header, events }: SessionLog): boolean {
    return this.#observe(header.id, titlesOf(events), header.parentSession)
  }

  nameOf(session: Session): string {
    const { id, cwd } = session.header
    const title = titleOf(eventsOf(session))
    return nameOf({ id, cwd, title: title && maskSecrets(title), roleName: this.#parts.roles.all().get(id)?.name })
  }

  #observe(id: string, titles: string[], parentId: string | undefined): boolean {
    if (parentId !== undefined) this.isExcluded({ id: parentId, title: this.#titleOf(parentId) })
    return this.#parts.privateSessions.observe({ id, titles, parentId })
  }

  /** The title of a parent, even an archived one, may make its forks private. */
  async #readAncestors({ parentSession }: SessionHeader, signal: AbortSignal): Promise<void> {
    const parent = parentSession && this.#listing.sessions.get(parentSession)
    if (!parent || this.#parts.privateSessions.words().length === 0) return
    const isKnown = this.#live(parentSession) ?? this.#summaries.at(parentSession, parent.revision)
    await Promise.allSettled([isKnown ? this.#readAncestors(parent.header, signal) : this.read(parentSession, signal)])
  }

  #live(id: string): Session | undefined {
    return this.#parts.runtime.ctx.sessions.get(id as Session['id'])
  }

  #titleOf(id: string): string | undefined {
    const live = this.#live(id)
    if (live) return titleOf(eventsOf(live))
    return this.#summaries.at(id, this.#listing.sessions.get(id)?.revision ?? '')?.summary?.title
  }

  async #survey(options: SurveyOptions & { signal: AbortSignal }) {
    const { signal, wanted = [], readingMs = READING_MS, listingAgeMs = LISTING_LIFETIME_MS } = options
    const { runtime, settings, roles } = this.#parts
    const { sessions, at } = this.#listing
    const reusable = sessions.size > MANY_SESSIONS && Date.now() - at < listingAgeMs
    const stored = reusable ? sessions : await this.listStored(signal)
    const live = new Map<string, Session>(runtime.ctx.sessions.list().map((session) => [session.id, session]))
    const cards = roles.all()

    const isWanted = ({ id }: SessionHeader) => wanted.includes(id) || cards.has(id)
    const { rosterIncludeSubagents } = settings.get()
    const headers = [...new Map<string, { header: SessionHeader }>([...stored, ...live]).values()]
      .map(({ header }) => header)
      .filter((header) => !isSubagent(header) || rosterIncludeSubagents || isWanted(header))
      .toSorted((a, b) => b.createdAt - a.createdAt)

    const survey: Survey = { entries: [], unread: 0, unreadable: [] }
    const found: [SessionHeader, Summary][] = []
    const readUntil = performance.now() + readingMs
    for (const header of headers) {
      const session = live.get(header.id)
      const known = () => this.#summaries.at(header.id, stored.get(header.id)?.revision ?? '')
      if (!session && !known() && (isWanted(header) || performance.now() < readUntil)) {
        await Promise.allSettled([this.read(header.id, signal)])
        await setImmediate(undefined, { signal })
      }
      if (header.parentSession) await this.#readAncestors(header, signal)
      const summary = session ? summarise({ header, events: eventsOf(session) }) : known()?.summary
      if (summary) found.push([header, summary])
      else if (known()) survey.unreadable.push(header.id)
      else survey.unread++
    }
    return { ...survey, entries: this.#entries(found, cards).toSorted(activeFirst) }
  }

  #entries(found: [SessionHeader, Summary][], roles: ReadonlyMap<string, Role>): SessionEntry[] {
    const { ctx } = this.#parts.runtime
    const archived = archivedSessionIds(ctx)
    return found.map(([header, summary]) => {
      const { id, cwd } = header
      return {
        ...summary,
        // Any session's provider may be shown it.
        title: summary.title && maskSecrets(summary.title),
        id,
        cwd,
        roleName: roles.get(id)?.name,
        duty: roles.get(id)?.duty || undefined,
        running: liveAgent(ctx, id)?.status === 'running',
        subagent: isSubagent(header),
        archived: archived.has(id),
        excluded: this.isExcluded({ id, title: summary.title }),
      }
    })
  }
}
