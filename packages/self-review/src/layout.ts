import type { Database, StoreLayout } from '@dsh-confer/core/store'

const DAY_MS = 86_400_000
/** A mark or a switch holds no text and takes about 200 bytes, so they are bounded by number alone. */
const ROWS_KEPT = 100_000

export function storeLayout(keepDraftsDays: () => number): StoreLayout {
  return {
    migrations: [
      `CREATE TABLE records (
         id TEXT PRIMARY KEY, session_id TEXT NOT NULL, turn INTEGER NOT NULL, at INTEGER NOT NULL,
         mark TEXT, draft TEXT, edits TEXT
       );
       CREATE INDEX records_by_turn ON records (session_id, turn);
       CREATE INDEX records_undelivered ON records (session_id) WHERE mark IS NULL;
       CREATE INDEX records_with_text ON records (at) WHERE draft IS NOT NULL;
       CREATE TABLE switches (session_id TEXT PRIMARY KEY, enabled INTEGER NOT NULL);`,
    ],
    prune(database) {
      eraseDrafts(database, keepDraftsDays())
      for (const table of ['records', 'switches']) {
        database.prepare(`DELETE FROM ${table} WHERE rowid <= (SELECT max(rowid) FROM ${table}) - ?`).run(ROWS_KEPT)
      }
    },
  }
}

/** Not for use inside a transaction, where SQLite cannot checkpoint. */
export function eraseDrafts(database: Database, keepDays: number): void {
  const expired = 'draft IS NOT NULL AND at <= ?'
  const cutoff = Date.now() - keepDays * DAY_MS
  database.prepare(`DELETE FROM records WHERE ${expired} AND mark IS NULL`).run(cutoff)
  database.prepare(`UPDATE records SET draft = NULL, edits = NULL WHERE ${expired}`).run(cutoff)
  // Until then the text is still in the write-ahead log.
  database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
}
