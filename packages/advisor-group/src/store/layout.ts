import type { StoreLayout } from '@dsh-confer/core/store'

const RETENTION_MS = 90 * 86_400_000
const SITTINGS_KEPT = 2000

export const LAYOUT: StoreLayout = {
  migrations: [
    `CREATE TABLE sittings (
       id TEXT PRIMARY KEY, consultation_id TEXT NOT NULL, session_id TEXT NOT NULL, first_round INTEGER NOT NULL,
       calls TEXT NOT NULL, pid INTEGER NOT NULL, saved_at INTEGER NOT NULL, body TEXT NOT NULL
     );
     CREATE INDEX sittings_by_consultation ON sittings (consultation_id);
     CREATE INDEX sittings_by_session ON sittings (session_id);
     CREATE TABLE quota (day TEXT PRIMARY KEY, used INTEGER NOT NULL);
     CREATE TABLE samples (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL);`,
  ],
  prune(database) {
    const oldest = Date.now() - RETENTION_MS
    // Whole consultations, so that a follow-up never finds half of one.
    database
      .prepare(
        `DELETE FROM sittings WHERE consultation_id NOT IN
           (SELECT consultation_id FROM sittings WHERE saved_at >= ? ORDER BY saved_at DESC LIMIT ?)`,
      )
      .run(oldest, SITTINGS_KEPT)
    database.prepare('DELETE FROM samples WHERE at < ?').run(oldest)
    database.prepare('DELETE FROM quota WHERE day < ?').run(new Date(oldest).toISOString().slice(0, 10))
  },
}
