import { explain } from '@dsh-confer/core/outcome'
import { CREATE_RUNS, type RunLayout } from '@dsh-confer/core/runs'
import type { Branch, Deliberation } from './wire.ts'

const CUT_BY_HOST = { en: 'The host ended before this branch did.', zh: '该分支尚未结束，宿主就已退出。' }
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
      Object.assign(branch, { stopReason: 'aborted', diagnostic: CUT_BY_HOST.en })
      branch.progress.endedAt = lastAt
    }
  },
}

/** A branch that a crash ended, or an earlier version stored, has its diagnostic in English alone. */
export function withWhy(branch: Branch): Branch {
  const { stopReason = 'error', diagnostic: message, progress } = branch
  if (message === undefined || progress.why) return branch
  const cause = stopReason === 'aborted' ? 'stopped' : stopReason
  const why = message === CUT_BY_HOST.en ? CUT_BY_HOST : explain({ cause, message })
  return { ...branch, progress: { ...progress, why } }
}
