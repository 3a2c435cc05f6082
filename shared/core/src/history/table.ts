import { setImmediate } from 'node:timers/promises'
import type { Outcome } from '../outcome/outcome.ts'
import type { Database } from '../store/database.ts'
import type { Store } from '../store/store.ts'
import type { HistoryFilter, Prices, Ratings, RunOutcome, TokensByModel } from './types.ts'

const ROWS_AT_ONCE = 2000

/** A run in the ledger's `history`. What it said stays with its plugin. */
export interface HistoryRow {
  runId: string
  plugin: string
  sessionId: string
  /** If its session is a subagent, the session that it works for. */
  ownerId: string | null
  workspace: string
  at: number
  ms: number
  outcome: RunOutcome
  raised: number
  tokens: TokensByModel
  ratings: Ratings
}

/** A direct endpoint's model has a suffix for each version of its settings. */
const MODEL = `provider || '/' || iif(instr(model, '#'), substr(model, 1, instr(model, '#') - 1), model)`

const SAVE = `
  INSERT INTO history (runId, plugin, sessionId, ownerId, workspace, at, ms, outcome, raised, tokens)
  SELECT :runId, :plugin, :sessionId, :ownerId, :workspace, :at, :ms, :outcome, :raised,
    json_group_object(name, json(counts))
  FROM (
    SELECT ${MODEL} AS name, json_array(sum(input_tokens), sum(cached_tokens), sum(output_tokens)) AS counts
    FROM calls WHERE run_id = :runId GROUP BY name
  ) WHERE true
  ON CONFLICT DO UPDATE SET ms = ms + :ms, outcome = :outcome, raised = :raised, tokens = excluded.tokens`

/** `ms` adds to the row's, since a run can be resumed. */
export function saveRow(database: Database, row: Omit<HistoryRow, 'tokens' | 'ratings'>): void {
  database.prepare(SAVE).run(row)
}

export function hasRow(database: Database, runId: string): boolean {
  return database.prepare('SELECT 1 FROM history WHERE runId = ?').get(runId) !== undefined
}

/** Where a row stands among the others. */
export const placeOf = ({ at, runId }: HistoryRow) => `${at}.${runId}`

/** Newest first, from just after the place `before`. */
export function readRows(database: Database, filter: HistoryFilter & { runId?: string }, limit: number, before = '') {
  const given = Object.entries(filter).filter(([, value]) => value !== undefined)
  const [, at = Number.MAX_SAFE_INTEGER, runId = ''] = /^(\d+)\.(.*)/s.exec(before) ?? []
  const tests = [...given.map(([column]) => `${column} = ?`), '(at, runId) < (?, ?)']
  const query = `SELECT * FROM history WHERE ${tests.join(' AND ')} ORDER BY at DESC, runId DESC LIMIT ?`
  const rows = database.prepare(query).all(...given.map(([, value]) => String(value)), Number(at), runId, limit)
  return rows.map((row) => {
    const parsed = { tokens: JSON.parse(String(row.tokens)), ratings: JSON.parse(String(row.ratings)) }
    return { ...row, ...parsed } as HistoryRow
  })
}

/** Visits every row, a few at a time, so that the host's other work goes on. */
export async function visitRows(store: Store, visit: (row: HistoryRow) => void): Promise<Outcome<unknown>> {
  for (let before: string | undefined; ; await setImmediate()) {
    const rows = store.read((database) => readRows(database, {}, ROWS_AT_ONCE, before))
    const last = rows.ok ? rows.value.at(-1) : undefined
    if (!rows.ok || !last) return rows
    rows.value.forEach(visit)
    before = placeOf(last)
  }
}

/** Their calls still count toward the caps, but no longer say whose they were. */
export function deleteRows(database: Database, plugin: string, runIds: string[] | 'all'): void {
  const ids = runIds === 'all' ? null : JSON.stringify(runIds)
  const picks = (column: string) =>
    `plugin = ? AND ${ids ? `${column} IN (SELECT value FROM json_each(?))` : '? IS NULL'}`
  database.prepare(`DELETE FROM history WHERE ${picks('runId')}`).run(plugin, ids)
  database.prepare(`UPDATE calls SET run_id = NULL, session_id = NULL WHERE ${picks('run_id')}`).run(plugin, ids)
}

export function readNote<T>(database: Database, name: string): T | undefined {
  const row = database.prepare('SELECT value FROM notes WHERE name = ?').get(name)
  return row && (JSON.parse(String(row.value)) as T)
}

export function writeNote(database: Database, name: string, value: unknown): void {
  database.prepare('INSERT OR REPLACE INTO notes (name, value) VALUES (?, ?)').run(name, JSON.stringify(value))
}

export const readPrices = (database: Database) => readNote<Prices>(database, 'prices') ?? { currency: '$', models: {} }
