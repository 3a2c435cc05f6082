import { CREATE_RUNS, type RunLayout } from '@dsh-confer/core/runs'
import type { Facts } from '@dsh-confer/core/turn'
import type { Run } from '@dsh-confer/core/wire'
import type { About, Claim, Edit, Mark } from './wire.ts'

const DAY_MS = 86_400_000
/** A mark or a switch holds no text and takes a few hundred bytes, so they are bounded by number alone. */
const ROWS_KEPT = 100_000

/** What happened to one answer. */
export interface ReviewRun extends Run {
  /** Set once the answer is in the chat. */
  messageId?: string
  mark?: Mark
  draft?: string
  edits?: Edit[]
  /** The reviewer's objection. It may quote the draft, so it expires with it. */
  reasons?: string[]
  /** The user took the correction back. */
  undone?: true
  /** The draft was held, and has not reached the chat. */
  undelivered?: true
  /** What its Turn ran and changed. These two quote commands and the draft, so they expire as drafts do. */
  facts?: Facts
  claims?: Claim[]
  factsError?: string
  sentBack?: { sessionId: string; about: About }[]
}

const MIGRATIONS = [
  `CREATE TABLE records (
     id TEXT PRIMARY KEY, session_id TEXT NOT NULL, turn INTEGER NOT NULL, at INTEGER NOT NULL,
     mark TEXT, draft TEXT, edits TEXT
   );
   CREATE INDEX records_by_turn ON records (session_id, turn);
   CREATE INDEX records_undelivered ON records (session_id) WHERE mark IS NULL;
   CREATE INDEX records_with_text ON records (at) WHERE draft IS NOT NULL;
   CREATE TABLE switches (session_id TEXT PRIMARY KEY, enabled INTEGER NOT NULL);`,
  `${CREATE_RUNS}
   INSERT INTO runs SELECT id, session_id, turn, '[]',
     CASE
       WHEN mark IS NULL OR mark ->> 'cause' IN ('stopped', 'shown-early') THEN 'stopped'
       WHEN mark ->> 'cause' NOT IN ('short', 'long', 'incomplete', 'several-blocks', 'no-request') THEN 'failed'
       ELSE 'done'
     END, at, at, NULL, 0,
     json_patch(
       iif(mark IS NULL, '{"undelivered":true}', json_object('messageId', id)),
       json_object('mark', json(mark), 'draft', draft, 'edits', json(edits))
     )
   FROM records ORDER BY rowid;
   DROP TABLE records;
   CREATE INDEX runs_by_message ON runs (body ->> 'messageId');
   CREATE INDEX runs_undelivered ON runs (sessionId, body ->> 'undelivered');
   CREATE INDEX runs_with_draft ON runs (startedAt) WHERE body ->> 'draft' IS NOT NULL;`,
  `CREATE INDEX runs_with_facts ON runs (startedAt) WHERE coalesce(body ->> 'facts', body ->> 'claims') IS NOT NULL;`,
]

const ERASE_DRAFTS = `
  UPDATE runs SET body = json_remove(body, '$.draft', '$.edits', '$.reasons', '$.undelivered')
  WHERE body ->> 'draft' IS NOT NULL AND startedAt <= ?`

const ERASE_FACTS = `
  UPDATE runs SET body = json_remove(body, '$.facts', '$.claims')
  WHERE coalesce(body ->> 'facts', body ->> 'claims') IS NOT NULL AND startedAt <= ?`

export function withoutDraft({
  draft: _draft,
  edits: _edits,
  reasons: _reasons,
  undelivered: _undelivered,
  ...run
}: ReviewRun): ReviewRun {
  return run
}

export function storeLayout(keepDraftsDays: () => number): RunLayout<ReviewRun> {
  return {
    migrations: MIGRATIONS,
    retention: { count: ROWS_KEPT },
    forDisk(run) {
      const hasText = (run.draft ?? run.facts ?? run.claims) !== undefined
      return hasText && keepDraftsDays() === 0 ? { ...withoutDraft(run), facts: undefined, claims: undefined } : run
    },
    prune(database) {
      database.prepare('DELETE FROM switches WHERE rowid <= (SELECT max(rowid) FROM switches) - ?').run(ROWS_KEPT)
      for (const erase of [ERASE_DRAFTS, ERASE_FACTS])
        database.prepare(erase).run(Date.now() - keepDraftsDays() * DAY_MS)
      // Until then the text is still in the write-ahead log.
      database.exec('PRAGMA wal_checkpoint(TRUNCATE)')
    },
  }
}
