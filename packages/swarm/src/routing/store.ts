import type { StatementSync } from 'node:sqlite'
import { inTransaction, openDatabase, type Database } from '@dsh-confer/core/store'
import { passagesOf, type SessionDocument } from './document.ts'
import { INDEX_LAYOUT } from './layout.ts'
import { PassageTable } from './passage-table.ts'
import { PROSE_ORIGINS, WORK_ORIGINS } from './rows.ts'
import type { IndexedSession } from './types.ts'

const LOCK_WAIT_MS = 2000

/** A session's key in row ids, and how many passages it has of each kind. */
export interface SessionSize {
  id: string
  key: number
  prose: number
  work: number
}

function textOrUndefined(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

export class IndexStore {
  readonly prose = new PassageTable('prose', PROSE_ORIGINS, (query) => this.#sql(query))
  readonly work = new PassageTable('work', WORK_ORIGINS, (query) => this.#sql(query))
  readonly #database: Database
  readonly #statements = new Map<string, StatementSync>()
  #sizes: { version: string; sessions: SessionSize[] } | undefined

  constructor(file: string) {
    this.#database = openDatabase(file, INDEX_LAYOUT, LOCK_WAIT_MS)
  }

  list(): IndexedSession[] {
    return this.#sql('SELECT id, revision, title, cwd, duty, askers FROM sessions')
      .all()
      .map((row) => ({
        id: String(row.id),
        revision: textOrUndefined(row.revision),
        title: textOrUndefined(row.title),
        cwd: textOrUndefined(row.cwd),
        duty: textOrUndefined(row.duty),
        askers: JSON.parse(String(row.askers)),
      }))
  }

  put(document: SessionDocument): void {
    const { id, revision = null, title = null, cwd = null, duty = null, askers } = document
    const { prose, work } = passagesOf(document)
    inTransaction(this.#database, () => {
      const { lastInsertRowid: key } = this.#sql(
        `INSERT OR REPLACE INTO sessions (key, id, prose, work, askers, revision, title, cwd, duty)
         VALUES ((SELECT key FROM sessions WHERE id = ?), ?, ?, ?, ?, ?, ?, ?, ?)`,
      ).run(id, id, prose.length, work.length, JSON.stringify(askers), revision, title, cwd, duty)
      this.prose.put(Number(key), prose)
      this.work.put(Number(key), work)
    })
  }

  forget(ids: readonly string[]): void {
    inTransaction(this.#database, () => {
      const removed = ids.flatMap((id) => this.#sql('DELETE FROM sessions WHERE id = ? RETURNING key').all(id))
      for (const table of [this.prose, this.work]) {
        for (const { key } of removed) table.put(Number(key), [])
        // FTS5 only marks a row as deleted, and keeps its words until they are merged.
        table.mergeTerms()
      }
    })
  }

  /** Merges what many writes left in pieces, which makes the index smaller and faster. */
  merge(): void {
    inTransaction(this.#database, () => {
      this.prose.mergeTerms()
      this.work.mergeTerms()
    })
  }

  clear(): void {
    inTransaction(this.#database, () => {
      this.#database.exec('DELETE FROM sessions')
      this.prose.clear()
      this.work.clear()
    })
  }

  /**
   * Gives free space back and empties the write-ahead log. Until then, both files keep a copy of what was erased.
   * False if another process's reading prevented it.
   */
  compact(): boolean {
    const wasteful = 'SELECT freelist_count * 8 > page_count AS yes FROM pragma_freelist_count, pragma_page_count'
    if (this.#sql(wasteful).get()?.yes) this.#database.exec('VACUUM')
    return this.#sql('PRAGMA wal_checkpoint(TRUNCATE)').get()?.busy === 0
  }

  /** Runs reads against one state of the database, whatever another process writes meanwhile. */
  snapshot<T>(read: () => T): T {
    this.#database.exec('BEGIN')
    try {
      return read()
    } finally {
      if (this.#database.isTransaction) this.#database.exec('ROLLBACK')
    }
  }

  sizes(): SessionSize[] {
    // The first number follows other connections' writes, and the second our own.
    const changes = `SELECT data_version || ' ' || total_changes() AS version FROM pragma_data_version`
    const version = String(this.#sql(changes).get()?.version)
    if (this.#sizes?.version !== version) {
      const sessions = this.#sql('SELECT id, key, prose, work FROM sessions').all() as unknown as SessionSize[]
      this.#sizes = { version, sessions }
    }
    return this.#sizes.sessions
  }

  askersOf(id: string): string[] {
    return JSON.parse(String(this.#sql('SELECT askers FROM sessions WHERE id = ?').get(id)?.askers ?? '[]'))
  }

  close(): void {
    this.#database.close()
  }

  #sql(query: string): StatementSync {
    const statement = this.#statements.get(query) ?? this.#database.prepare(query)
    this.#statements.set(query, statement)
    return statement
  }
}
