import type { Store } from '@dsh-confer/core/store'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Summary } from './summary.ts'

/** No `summary` means that the log could not be read at this revision. */
interface Known {
  revision: string
  summary?: Summary
}

type Row = Omit<Summary, 'title'> & { id: string; revision: string; title: string | null }

/** Remembers each cold session's summary, since getting one means reading the whole log. */
export class Summaries {
  readonly #store: Store
  readonly #saved = new Set<string>()
  #known: Map<string, Known> | undefined

  constructor(store: Store) {
    this.#store = store
  }

  at(id: string, revision: string): Known | undefined {
    const known = this.#all().get(id)
    return known?.revision === revision ? known : undefined
  }

  /** Only `save` puts it on disk. A title that masking would change stays in memory, where it can still match. */
  remember(id: string, known: Known, { save }: { save: boolean }): void {
    this.#all().set(id, known)
    if (!save || !known.summary) return
    const { title = null, updatedAt, messages } = known.summary
    if (title !== null && maskSecrets(title) !== title) return
    const insert = 'INSERT OR REPLACE INTO summaries VALUES (?, ?, ?, ?, ?)'
    this.#store.queue((database) => database.prepare(insert).run(id, known.revision, title, updatedAt, messages))
    this.#saved.add(id)
  }

  /** Forgets the sessions that are gone, and takes the private ones off the disk. */
  sweep(existing: ReadonlySet<string>, isPrivate: (session: { id: string; title?: string }) => boolean): void {
    const known = this.#all()
    const unwanted = [...this.#saved].filter(
      (id) => !existing.has(id) || isPrivate({ id, title: known.get(id)?.summary?.title }),
    )
    for (const id of known.keys()) if (!existing.has(id)) known.delete(id)
    if (unwanted.length === 0) return
    const remove = 'DELETE FROM summaries WHERE id IN (SELECT value FROM json_each(?))'
    this.#store.queue(
      (database) => database.prepare(remove).run(JSON.stringify(unwanted)),
      ({ ok }) => {
        if (!ok) return
        for (const id of unwanted) this.#saved.delete(id)
        // The write-ahead log would keep a copy of the titles.
        this.#store.read((database) => database.exec('PRAGMA wal_checkpoint(TRUNCATE)'))
      },
    )
  }

  #all(): Map<string, Known> {
    if (this.#known) return this.#known
    const rows = this.#store.read((database) => database.prepare('SELECT * FROM summaries').all() as Row[])
    this.#known = new Map()
    for (const { id, revision, title, updatedAt, messages } of rows.ok ? rows.value : []) {
      this.#known.set(id, { revision, summary: { title: title ?? undefined, updatedAt, messages } })
      this.#saved.add(id)
    }
    return this.#known
  }
}
