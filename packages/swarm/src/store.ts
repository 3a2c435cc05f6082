import { CREATE_RUNS, type RunLayout } from '@dsh-confer/core/runs'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Ask } from './asks/ask.ts'

const DECISIONS_KEPT = 1000

export const LAYOUT: RunLayout<Ask> = {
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
    `${CREATE_RUNS}
     INSERT INTO runs SELECT askId, askerId, 0,
       iif(record ->> 'callId' IS NULL, '[]', json_array(json_object('id', record ->> 'callId', 'at', min(createdAt) OVER batch))),
       CASE record ->> 'state'
         WHEN 'waiting' THEN 'running'
         WHEN 'done' THEN 'done'
         WHEN 'interrupted' THEN iif(record ->> 'error' = 'host-stopped', 'interrupted', 'stopped')
         ELSE 'failed'
       END, createdAt, coalesce(record ->> 'settledAt', iif(record ->> 'detached', createdAt, endsAt)), replace(record ->> 'postBack', 'posted', 'delivered'), record ->> 'pid',
       json_patch(
         json_remove(record, '$.askId', '$.askerId', '$.callId', '$.state', '$.createdAt', '$.settledAt', '$.postBack', '$.pid', '$.error'),
         iif(record ->> 'error' IS NULL, '{}',
           json_object('note', NULL, 'failure', json_object('cause', record ->> 'error', 'message', record ->> 'note')))
       )
     FROM asks WINDOW batch AS (PARTITION BY batchId) ORDER BY rowid;
     DROP TABLE asks;
     CREATE INDEX runs_by_batch ON runs (body ->> 'batchId');
     CREATE INDEX runs_by_target ON runs (body ->> 'targetSessionId');`,
  ],
  // By number alone, since a card lasts as long as its session.
  retention: { count: 20_000 },
  forDisk(ask) {
    const masked = JSON.stringify(ask, (_key, value: unknown) =>
      typeof value === 'string' ? maskSecrets(value) : value,
    )
    return masked === JSON.stringify(ask) ? ask : (JSON.parse(masked) as Ask)
  },
  prune(database) {
    database.prepare('DELETE FROM decisions WHERE id <= (SELECT max(id) FROM decisions) - ?').run(DECISIONS_KEPT)
  },
}
