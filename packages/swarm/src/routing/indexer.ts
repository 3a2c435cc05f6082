import { setImmediate } from 'node:timers/promises'
import { maskSecrets } from '@dsh-confer/core/text'
import { beginningOf } from './passages.ts'
import type { IndexThread } from './thread.ts'
import type { IndexedSession, IndexStatus, ListedSession, SessionContent, SessionSource } from './types.ts'
import { within, type Bounds } from './within.ts'

const STEP_MS = 60_000
const MAX_LABEL_CHARACTERS = 1000

export interface IndexerOptions {
  thread: IndexThread
  source: SessionSource
  signal: AbortSignal
  report: (status: IndexStatus) => void
}

function storedLabel(text: string | undefined): string | undefined {
  return text ? maskSecrets(beginningOf(text, MAX_LABEL_CHARACTERS)) : undefined
}

/** Brings the index in line with its source, one session at a time. Passes must not overlap. */
export class Indexer {
  readonly #options: IndexerOptions
  /** Sessions that changed since they were last read, whatever their revision says. */
  readonly #touched = new Set<string>()
  /** Sessions read since this start. With no revision, only these are known to be current. */
  readonly #read = new Set<string>()
  /** Sessions excluded by title. Nothing of them is stored, so this is what spares reading them on every pass. */
  readonly #withheld = new Map<string, IndexedSession>()

  constructor(options: IndexerOptions) {
    this.#options = options
  }

  touch(sessionId: string): void {
    this.#touched.add(sessionId)
  }

  async clear(): Promise<void> {
    this.#withheld.clear()
    await this.#options.thread.call(this.#bounds('Emptying the index'), 'clear')
  }

  /** False if another process is in the way, and erased text may still be in the files. */
  compact(): Promise<boolean> {
    return this.#options.thread.call(this.#bounds('Compacting the index'), 'compact')
  }

  async pass(): Promise<IndexStatus> {
    const { thread, source, report } = this.#options
    // The index is listed first, or a session that another process adds in between would look deleted.
    const stored = await thread.call(this.#bounds('Opening the index'), 'list')
    const listed = await within(this.#bounds('Listing sessions'), (signal) => source.list(signal))
    const allowed = listed.filter(({ id }) => !source.isExcluded({ id }))
    const allowedIds = new Set(allowed.map(({ id }) => id))

    const kept = stored.filter(
      (session) =>
        allowedIds.has(session.id) &&
        !source.isExcluded(session) &&
        !session.askers.some((id) => source.isExcluded({ id })),
    )
    const indexed = new Map(kept.map((session) => [session.id, session]))
    await this.#forget(stored.map(({ id }) => id).filter((id) => !indexed.has(id)))
    for (const [id, session] of this.#withheld) {
      if (!allowedIds.has(id) || !source.isExcluded(session)) this.#withheld.delete(id)
    }

    const stale = allowed.filter((session) => {
      return this.#isStale(session, indexed.get(session.id) ?? this.#withheld.get(session.id))
    })
    const indexedIds = new Set(indexed.keys())
    let unreadable = 0
    for (const [done, session] of stale.entries()) {
      report({ state: 'indexing', done, total: stale.length })
      await setImmediate()
      const content = await this.#load(session.id)
      if (content) await this.#store(session, content, indexedIds)
      else unreadable++
    }
    const rewroteMost = stale.length - unreadable > indexedIds.size / 2
    if (rewroteMost) await thread.call(this.#bounds('Merging the index'), 'merge')
    return { state: 'ready', sessions: indexedIds.size, unreadable }
  }

  #isStale({ id, revision, duty }: ListedSession, known: IndexedSession | undefined): boolean {
    if (!known || this.#touched.has(id) || known.duty !== storedLabel(duty)) return true
    return revision === undefined ? !this.#read.has(id) : revision !== known.revision
  }

  async #load(id: string): Promise<SessionContent | undefined> {
    const { source, signal: stop } = this.#options
    this.#touched.delete(id)
    try {
      return await within(this.#bounds('Reading a session'), (signal) => source.read(id, signal))
    } catch {
      stop.throwIfAborted()
      this.#touched.add(id)
      return undefined
    }
  }

  async #store({ id, revision, duty }: ListedSession, content: SessionContent, indexedIds: Set<string>): Promise<void> {
    const { thread, source } = this.#options
    const { title, cwd, messages, calls, askers = [] } = content
    const labels = { title: storedLabel(title), cwd: storedLabel(cwd), duty: storedLabel(duty) }
    const session = { id, revision, askers, ...labels }
    if (source.isExcluded({ id, title })) {
      this.#withheld.set(id, { ...session, title })
      if (indexedIds.delete(id)) await this.#forget([id])
    } else {
      await thread.call(this.#bounds('Writing the index'), 'put', { ...session, messages, calls })
      this.#withheld.delete(id)
      indexedIds.add(id)
    }
    this.#read.add(id)
  }

  async #forget(ids: string[]): Promise<void> {
    if (ids.length === 0) return
    await this.#options.thread.call(this.#bounds('Forgetting sessions'), 'forget', ids)
    // Now, because the rest of the pass may take minutes.
    await this.compact()
  }

  #bounds(label: string): Bounds {
    return { ms: STEP_MS, label, signal: this.#options.signal }
  }
}
