import type { StatementSync } from 'node:sqlite'
import { inTransaction, openDatabase, type Database } from '@dsh-confer/core/store'
import { maskSecrets } from '@dsh-confer/core/text'
import { splitPassages } from './passages.ts'
import { PASSAGE_SPAN, type ScoredSession } from './score.ts'
import { termsOf } from './terms.ts'
import type { IndexedSession } from './types.ts'

/** A change to how text becomes terms or passages needs a migration that empties the tables. */
const MIGRATIONS = [
  `CREATE TABLE sessions (
     key INTEGER PRIMARY KEY,
     id TEXT NOT NULL UNIQUE,
     passages INTEGER NOT NULL,
     revision TEXT,
     title TEXT,
     cwd TEXT,
     duty TEXT
   ) STRICT;
   CREATE TABLE passages (row INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
   CREATE VIRTUAL TABLE terms USING fts5(words, tokenize = 'porter ascii', content = '', contentless_delete = 1);`,
]

const NO_LIMIT = -1

/** Its title, directory and duty arrive masked. Its messages are masked here, off the host's thread. */
export interface SessionDocument extends IndexedSession {
  messages: string[]
}

function textOrUndefined(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined
}

/** The heading comes first, and is searched but never quoted. */
function passagesOf({ title = '', cwd = '', duty = '', messages }: SessionDocument): string[] {
  const body = messages.map((message) => maskSecrets(message)).join('\n')
  return [`${title} ${cwd}`, ...splitPassages(duty), ...splitPassages(body)]
}

export class IndexStore {
  readonly #database: Database
  readonly #statements = new Map<string, StatementSync>()

  constructor(file: string) {
    this.#database = openDatabase(file, { migrations: MIGRATIONS }, 2000)
  }

  list(): IndexedSession[] {
    return this.#sql('SELECT id, revision, title, cwd, duty FROM sessions')
      .all()
      .map((row) => ({
        id: String(row.id),
        revision: textOrUndefined(row.revision),
        title: textOrUndefined(row.title),
        cwd: textOrUndefined(row.cwd),
        duty: textOrUndefined(row.duty),
      }))
  }

  put(document: SessionDocument): void {
    const { id, revision = null, title = null, cwd = null, duty = null } = document
    const passages = passagesOf(document).map((text) => ({ text, terms: termsOf(text).join(' ') }))
    inTransaction(this.#database, () => {
      this.#remove(id)
      const { lastInsertRowid: key } = this.#sql(
        'INSERT INTO sessions (id, passages, revision, title, cwd, duty) VALUES (?, ?, ?, ?, ?, ?)',
      ).run(id, passages.length, revision, title, cwd, duty)
      for (const [position, { text, terms }] of passages.entries()) {
        const row = BigInt(Number(key) * PASSAGE_SPAN + position)
        this.#sql('INSERT INTO passages (row, text) VALUES (?, ?)').run(row, text)
        this.#sql('INSERT INTO terms (rowid, words) VALUES (?, ?)').run(row, terms)
      }
    })
  }

  forget(ids: readonly string[]): void {
    this.#erase(() => {
      for (const id of ids) this.#remove(id)
      // FTS5 only marks a row as deleted, and keeps its words until the next merge.
      this.#database.exec(`INSERT INTO terms (terms) VALUES ('optimize')`)
    })
  }

  clear(): void {
    this.#erase(() => {
      this.#database.exec(`DELETE FROM sessions; DELETE FROM passages; INSERT INTO terms (terms) VALUES ('delete-all')`)
    })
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

  sizes(): (ScoredSession & { id: string })[] {
    const query = `SELECT json_group_array(json_object('id', id, 'key', key, 'passages', passages)) AS json FROM sessions`
    return JSON.parse(String(this.#sql(query).get()?.json))
  }

  /** The passages that hold these terms side by side. Terms hold no quote, so a quoted phrase is never syntax. */
  rowsWith(phrase: readonly string[], limit = NO_LIMIT): number[] {
    // One JSON array crosses from SQLite several times faster than a row object for each number.
    const query = `SELECT json_group_array(rowid) AS json FROM (SELECT rowid FROM terms(?) ORDER BY rowid LIMIT ?)`
    return JSON.parse(String(this.#sql(query).get(`"${phrase.join(' ')}"`, limit)?.json))
  }

  passage(row: number): string {
    return textOrUndefined(this.#sql('SELECT text FROM passages WHERE row = ?').get(row)?.text) ?? ''
  }

  close(): void {
    this.#database.close()
  }

  #remove(id: string): void {
    const removed = this.#sql('DELETE FROM sessions WHERE id = ? RETURNING key, passages').get(id)
    if (!removed) return
    for (let position = 0; position < Number(removed.passages); position++) {
      const row = BigInt(Number(removed.key) * PASSAGE_SPAN + position)
      this.#sql('DELETE FROM passages WHERE row = ?').run(row)
      this.#sql('DELETE FROM terms WHERE rowid = ?').run(row)
    }
  }

  /** Also empties the write-ahead log, which would keep a copy of what was erased. */
  #erase(work: () => void): void {
    inTransaction(this.#database, work)
    this.#database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
  }

  #sql(query: string): StatementSync {
    const statement = this.#statements.get(query) ?? this.#database.prepare(query)
    this.#statements.set(query, statement)
    return statement
  }
}
