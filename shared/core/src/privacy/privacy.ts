import { statSync } from 'node:fs'
import { failed, messageOf, succeeded, type Outcome } from '../outcome/outcome.ts'
import { Store, type StoreLayout } from '../store/store.ts'

/** One reason for which a session is private. A waived one is kept so that it is not noted again. */
export interface PrivacyMark {
  sessionId: string
  reason: string
  waived: boolean
}

export type PrivacyMarks = ReadonlyMap<string, readonly PrivacyMark[]>

/** Plugins of different versions share this database: add tables and defaulted columns, and change nothing. */
const LAYOUT: StoreLayout = {
  acceptsNewer: true,
  migrations: [
    `CREATE TABLE marks (
       session_id TEXT NOT NULL, reason TEXT NOT NULL, waived INTEGER NOT NULL DEFAULT 0,
       PRIMARY KEY (session_id, reason)
     );`,
  ],
}

/** The private sessions of a home, for every plugin, profile and process. Marks never expire. */
export class Privacy {
  readonly #path: () => string
  readonly #store: Store
  /** Noted, and waiting for a lock. */
  readonly #unsaved = new Map<string, PrivacyMark>()
  #marks: Outcome<PrivacyMarks> | undefined

  constructor(path: () => string, warn: (message: string) => void) {
    this.#path = path
    this.#store = new Store(path, LAYOUT, warn)
  }

  /** True also when the marks cannot be read. A session may become private later, so ask at each use. */
  isPrivate(sessionId: string): boolean {
    const marks = this.marks()
    return !marks.ok || (marks.value.get(sessionId) ?? []).some(({ waived }) => !waived)
  }

  /** By session id. They are read again after every `await`, so a loop over all sessions costs one read. */
  marks(): Outcome<PrivacyMarks> {
    if (!this.#marks) queueMicrotask(() => (this.#marks = undefined))
    return (this.#marks ??= this.#read())
  }

  /** Makes a session private, also if this reason was waived. */
  set(sessionId: string, reason: string): Promise<Outcome<void>> {
    return this.#change('INSERT OR REPLACE INTO marks (session_id, reason) VALUES (?, ?)', sessionId, reason)
  }

  /** Makes a session private, unless this reason was waived. It holds in this process even if it cannot be saved. */
  note(sessionId: string, reason: string): void {
    const marks = this.marks()
    if (!marks.ok || marks.value.get(sessionId)?.some((mark) => mark.reason === reason)) return
    const key = `${sessionId} ${reason}`
    const mark = { sessionId, reason, waived: false }
    this.#unsaved.set(key, mark)
    this.#marks = succeeded(new Map(marks.value).set(sessionId, [...(marks.value.get(sessionId) ?? []), mark]))
    const insert = 'INSERT OR IGNORE INTO marks (session_id, reason) VALUES (?, ?)'
    this.#store.queue(
      (database) => database.prepare(insert).run(sessionId, reason),
      ({ ok }) => ok && this.#unsaved.delete(key),
    )
  }

  /** Ends a session's privacy for the reasons that it has now. A new reason makes it private again. */
  waive(sessionId: string): Promise<Outcome<void>> {
    return this.#change('UPDATE marks SET waived = 1 WHERE session_id = ?', sessionId)
  }

  /** Takes a reason from every session. */
  drop(reason: string): Promise<Outcome<void>> {
    return this.#change('DELETE FROM marks WHERE reason = ?', reason)
  }

  close(): Promise<void> {
    return this.#store.close()
  }

  #change(statement: string, ...values: string[]): Promise<Outcome<void>> {
    return this.#store.write((database) => {
      database.prepare(statement).run(...values)
      this.#marks = undefined
    })
  }

  #read(): Outcome<PrivacyMarks> {
    const saved = this.#readSaved()
    if (!saved.ok) return saved
    return succeeded(Map.groupBy([...saved.value, ...this.#unsaved.values()], ({ sessionId }) => sessionId))
  }

  #readSaved(): Outcome<PrivacyMark[]> {
    try {
      // Without the file nothing is private, and a home where none can be made must still work.
      if (!statSync(this.#path(), { throwIfNoEntry: false })) return succeeded([])
    } catch (error) {
      return failed('store', `Storage failed. ${messageOf(error)}`)
    }
    return this.#store.read((database) =>
      database
        .prepare('SELECT session_id, reason, waived FROM marks')
        .all()
        .map((row) => ({ sessionId: String(row.session_id), reason: String(row.reason), waived: row.waived === 1 })),
    )
  }
}
