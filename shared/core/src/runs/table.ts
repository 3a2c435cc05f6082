import type { Database } from '../store/database.ts'
import type { Run } from './run.ts'

const DAY_MS = 86_400_000
/** In the table's order. Every other field of a run is in the JSON of `body`. */
const COLUMNS = ['id', 'sessionId', 'turn', 'calls', 'state', 'startedAt', 'lastAt', 'delivery']

/** Part of each plugin's second migration, so it never changes. A plugin indexes a field as `body ->> 'field'`. */
export const CREATE_RUNS = `
  CREATE TABLE runs (
    id TEXT PRIMARY KEY, sessionId TEXT NOT NULL, turn INTEGER NOT NULL, calls TEXT NOT NULL, state TEXT NOT NULL,
    startedAt INTEGER NOT NULL, lastAt INTEGER NOT NULL, delivery TEXT, pid INTEGER NOT NULL, body TEXT NOT NULL
  );
  CREATE INDEX runs_by_session ON runs (sessionId, turn);
  CREATE INDEX runs_by_age ON runs (lastAt);`

const SAVE = `
  INSERT INTO runs VALUES (${COLUMNS.map((name) => `:${name}`).join()}, :pid, :body)
  ON CONFLICT DO UPDATE SET
    calls = :calls, state = :state, lastAt = :lastAt, delivery = :delivery, pid = :pid, body = :body
  WHERE :takesOver OR pid = :pid`

/** Fields and the values that they must have. `callId` is one of a run's `calls`. */
export type Where<R> = { [Field in keyof R]?: R[Field] & (string | number | boolean) } & { callId?: string }

export interface Bounds {
  /** Only runs that were still alive at this time, or began later. */
  since?: number
  /** Only this many of the newest. */
  limit?: number
}

export interface Retention {
  days?: number
  count: number
  /** A field. Runs that share its value expire together. */
  keptWith?: string
}

/** False if another process has taken the run since, as it may while this one is suspended. */
export function writeRun(database: Database, run: Run, { takesOver }: { takesOver: boolean }): boolean {
  const { id, sessionId, turn, calls, state, startedAt, lastAt, delivery = null, ...body } = run
  const row = { id, sessionId, turn, calls: JSON.stringify(calls), state, startedAt, lastAt, delivery }
  const owner = { pid: process.pid, takesOver: Number(takesOver) }
  return database.prepare(SAVE).run({ ...row, ...owner, body: JSON.stringify(body) }).changes > 0
}

export function readRuns<R extends Run>(database: Database, where: Where<R>, { since = 0, limit = -1 }: Bounds) {
  const tests = Object.keys(where).map((field) =>
    field === 'callId' ? `? IN (SELECT value ->> 'id' FROM json_each(calls))` : `${columnOf(field)} = ?`,
  )
  const values = Object.values(where).map((value) => (typeof value === 'boolean' ? Number(value) : value))
  // The plus keeps the planner off the index by age.
  const query = `SELECT * FROM runs WHERE ${[...tests, '+lastAt >= ?'].join(' AND ')} ORDER BY startedAt DESC, rowid DESC LIMIT ?`
  const rows = database.prepare(query).all(...values, since, limit)
  return rows.toReversed().map(({ pid, body, calls, delivery, ...columns }) => {
    const run = { ...JSON.parse(String(body)), ...columns, calls: JSON.parse(String(calls)) } as R
    return { pid: Number(pid), run: delivery ? { ...run, delivery } : run }
  })
}

/** What `readRuns` asks of the table, for a run in memory. */
export function matches<R extends Run>(run: R, where: Where<R>, { since = 0 }: Bounds): boolean {
  const has = ([field, value]: [string, unknown]) =>
    field === 'callId' ? run.calls.some(({ id }) => id === value) : run[field as keyof R] === value
  return run.lastAt >= since && Object.entries(where).every(has)
}

export function deleteRuns(database: Database, ids: string[] | 'all'): void {
  if (ids === 'all') database.exec('DELETE FROM runs')
  else for (const id of ids) database.prepare('DELETE FROM runs WHERE id = ?').run(id)
}

export function expireRuns(database: Database, { days, count, keptWith = 'id' }: Retention): void {
  const lastKept = database.prepare('SELECT lastAt FROM runs ORDER BY lastAt DESC LIMIT 1 OFFSET ?').get(count - 1)
  const oldest = Math.max(Number(lastKept?.lastAt ?? 0), days === undefined ? 0 : Date.now() - days * DAY_MS)
  const group = columnOf(keptWith)
  const remove = `DELETE FROM runs WHERE lastAt < :oldest AND ${group} NOT IN (SELECT ${group} FROM runs WHERE lastAt >= :oldest)`
  database.prepare(remove).run({ oldest })
}

const columnOf = (field: string) => (COLUMNS.includes(field) ? field : `body ->> '${field}'`)
