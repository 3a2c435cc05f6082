import { CREATE_RUNS, type RunLayout } from '@dsh-confer/core/runs'
import type { AdvisorRun } from '../wire.ts'

const DAYS_KEPT = 90

export const LAYOUT: RunLayout<AdvisorRun> = {
  migrations: [
    `CREATE TABLE sittings (
       id TEXT PRIMARY KEY, consultation_id TEXT NOT NULL, session_id TEXT NOT NULL, first_round INTEGER NOT NULL,
       calls TEXT NOT NULL, pid INTEGER NOT NULL, saved_at INTEGER NOT NULL, body TEXT NOT NULL
     );
     CREATE INDEX sittings_by_consultation ON sittings (consultation_id);
     CREATE INDEX sittings_by_session ON sittings (session_id);
     CREATE TABLE quota (day TEXT PRIMARY KEY, used INTEGER NOT NULL);
     CREATE TABLE samples (id INTEGER PRIMARY KEY, at INTEGER NOT NULL, body TEXT NOT NULL);`,
    `${CREATE_RUNS}
     INSERT INTO runs SELECT id, session_id, 0, calls, body ->> 'status', body ->> 'startedAt', saved_at,
       iif(body ->> 'handedOver' = 'message', 'delivered', NULL), pid,
       json_patch(
         json_remove(body, '$.id', '$.sessionId', '$.calls', '$.status', '$.startedAt', '$.handedOver', '$.problem'),
         json_object('failure', body -> 'problem')
       )
     FROM sittings;
     DROP TABLE sittings;
     CREATE INDEX runs_by_consultation ON runs (body ->> 'consultationId');`,
    `CREATE INDEX runs_by_workspace ON runs (body ->> 'workspace', startedAt, body ->> 'question', id);
     CREATE INDEX runs_by_precedent ON runs (body ->> 'earlierId');`,
  ],
  // Whole consultations, so that a follow-up never finds half of one.
  retention: { days: DAYS_KEPT, count: 2000, keptWith: 'consultationId' },
  closeUnfinished({ messages }) {
    for (const message of messages) {
      if (message.state === 'streaming') message.state = 'stopped'
      for (const row of message.tools) if (row.state === 'running') row.state = 'failed'
    }
  },
  prune(database) {
    const oldest = Date.now() - DAYS_KEPT * 86_400_000
    database.prepare('DELETE FROM samples WHERE at < ?').run(oldest)
    database.prepare('DELETE FROM quota WHERE day < ?').run(new Date(oldest).toISOString().slice(0, 10))
  },
}
