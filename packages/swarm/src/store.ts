import type { StoreLayout } from '@dsh-confer/core/store'

const DECISIONS_KEPT = 1000

/** `expiredBefore` is the time before which a finished ask is no longer kept. */
export function storeLayout(expiredBefore: () => number): StoreLayout {
  return {
    migrations: [
      `CREATE TABLE asks (
         askId TEXT PRIMARY KEY, batchId TEXT NOT NULL, askerId TEXT NOT NULL, targetSessionId TEXT NOT NULL,
         createdAt INTEGER NOT NULL, endsAt INTEGER NOT NULL, record TEXT NOT NULL
       );
       CREATE INDEX asks_by_batch ON asks (batchId);
       CREATE INDEX asks_by_asker ON asks (askerId, createdAt);
       CREATE INDEX asks_by_target ON asks (targetSessionId, createdAt);
       CREATE INDEX asks_by_end ON asks (endsAt);
       CREATE TABLE summaries (
         id TEXT PRIMARY KEY, revision TEXT NOT NULL, title TEXT, updatedAt INTEGER NOT NULL, messages INTEGER NOT NULL
       );
       CREATE TABLE roles (sessionId TEXT PRIMARY KEY, name TEXT NOT NULL, duty TEXT NOT NULL);
       CREATE TABLE imports (file TEXT PRIMARY KEY);
       CREATE TABLE decisions (id INTEGER PRIMARY KEY, record TEXT NOT NULL);`,
    ],
    prune(database) {
      database.prepare('DELETE FROM asks WHERE endsAt < ?').run(expiredBefore())
      database.prepare('DELETE FROM decisions WHERE id <= (SELECT max(id) FROM decisions) - ?').run(DECISIONS_KEPT)
    },
  }
}
