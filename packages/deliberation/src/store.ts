import { CREATE_RUNS, type RunLayout } from '@dsh-confer/core/runs'
import type { Deliberation } from './wire.ts'

const CUT_BY_HOST = 'The host ended before this branch did.'
const anyBranch = (test: string) => `EXISTS (SELECT 1 FROM json_each(run, '$.branches') WHERE value ->> ${test})`

export const LAYOUT: RunLayout<Deliberation> = {
  migrations: [
    `CREATE TABLE runs (
       session_id TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, turn INTEGER NOT NULL,
       summary TEXT, run TEXT NOT NULL, PRIMARY KEY (session_id, id)
     );
     CREATE INDEX runs_by_time ON runs (at);`,
    `ALTER TABLE runs RENAME TO format_1;
     ${CREATE_RUNS}
     INSERT INTO runs SELECT session_id || '/' || id, session_id, turn, json_array(json_object('id', id, 'at', began)),
       CASE
         WHEN ${anyBranch(`'diagnostic' = 'The host ended before this branch did.'`)} THEN 'interrupted'
         WHEN ${anyBranch(`'stopReason' = 'aborted'`)} THEN 'stopped'
         ELSE iif(${anyBranch(`'stopReason' = 'completed'`)}, 'done', 'failed')
       END, began, at, iif(run ->> 'delivery' = 'sent', 'delivered', NULL), 0,
       json_patch(json_remove(run, '$.id', '$.turn', '$.delivery'), iif(run ->> 'delivery' = 'observed', '{"observed":true}', '{}'))
     FROM (SELECT *, coalesce(run ->> '$.branches[0].progress.startedAt', at) AS began FROM format_1);
     DROP TABLE format_1;`,
  ],
  retention: { days: 90, count: 5000 },
  closeUnfinished({ branches, lastAt }) {
    for (const branch of branches.filter(({ stopReason }) => stopReason === undefined)) {
      Object.assign(branch, { stopReason: 'aborted', diagnostic: CUT_BY_HOST })
      branch.progress.endedAt = lastAt
    }
  },
}
