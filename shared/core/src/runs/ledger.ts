import { setTimeout as sleep } from 'node:timers/promises'
import type { Session } from '@deepseek-ai/dsh-session'
import { eventsOf } from '../host/log.ts'
import type { Route } from '../host/models.ts'
import { failed, succeeded, type Failed, type FailureCause, type Outcome } from '../outcome/outcome.ts'
import type { Store, StoreLayout } from '../store/store.ts'
import { latestTurnNumber } from '../turn/steps.ts'
import type { ScoreName, TokenCaps, UsageTotals, UsageView } from '../wire.ts'
import { balances, capsReached, readCaps, refusalOf, reserveIfFree, TOKENS } from './caps.ts'
import type { Usage } from './usage.ts'

const DAY_MS = 86_400_000
const DAYS_SHOWN = 30
const DAYS_KEPT = 90
const RESERVE_POLL_MS = 100
const RELEASE = 'DELETE FROM reservations WHERE id = ?'

/** Plugins of different versions share this database: add tables and defaulted columns, and change nothing. */
export const LEDGER_LAYOUT: StoreLayout = {
  acceptsNewer: true,
  migrations: [
    `CREATE TABLE calls (
       at INTEGER NOT NULL, day TEXT NOT NULL, plugin TEXT NOT NULL, purpose TEXT NOT NULL,
       provider TEXT NOT NULL, model TEXT NOT NULL, session_id TEXT, turn INTEGER,
       input_tokens INTEGER NOT NULL, cached_tokens INTEGER NOT NULL, output_tokens INTEGER NOT NULL,
       ms INTEGER NOT NULL, outcome TEXT NOT NULL
     );
     CREATE INDEX calls_by_day ON calls (day);
     CREATE INDEX calls_by_turn ON calls (session_id, turn);
     CREATE TABLE scores (day TEXT NOT NULL, name TEXT NOT NULL, count INTEGER NOT NULL, PRIMARY KEY (day, name));
     CREATE TABLE caps (name TEXT PRIMARY KEY, tokens INTEGER);`,
    `ALTER TABLE calls ADD COLUMN run_id TEXT;
     CREATE INDEX calls_by_run ON calls (run_id);`,
    `CREATE TABLE reservations (
       id TEXT PRIMARY KEY, at INTEGER NOT NULL, day TEXT NOT NULL, pid INTEGER NOT NULL,
       session_id TEXT, turn INTEGER, tokens INTEGER NOT NULL
     );`,
    `CREATE TABLE history (
       runId TEXT PRIMARY KEY, plugin TEXT NOT NULL, sessionId TEXT NOT NULL, workspace TEXT NOT NULL,
       at INTEGER NOT NULL, ms INTEGER NOT NULL, outcome TEXT NOT NULL, raised INTEGER NOT NULL,
       tokens TEXT NOT NULL, ratings TEXT NOT NULL DEFAULT '{}'
     );
     CREATE INDEX history_by_time ON history (at, runId);
     CREATE TABLE run_sessions (
       plugin TEXT NOT NULL, sessionId TEXT NOT NULL, folder TEXT NOT NULL, at INTEGER NOT NULL,
       PRIMARY KEY (plugin, sessionId)
     );
     CREATE TABLE notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);`,
    `ALTER TABLE history ADD COLUMN ownerId TEXT;
     CREATE INDEX history_by_session ON history (sessionId);`,
  ],
  prune(database) {
    database.prepare(`DELETE FROM history WHERE at < ? AND ratings = '{}'`).run(Date.now() - DAYS_KEPT * DAY_MS)
    database.prepare('DELETE FROM reservations WHERE day < ?').run(utcDay(1))
    database.prepare('DELETE FROM calls WHERE day < ?').run(utcDay(DAYS_KEPT))
    database.prepare('DELETE FROM scores WHERE day < ?').run(utcDay(DAYS_KEPT))
  },
}

/** The Turn that pays for a side call, and the run that makes it. A hint or a test of a connection has no run. */
export interface Charge {
  sessionId: string
  turn: number
  runId?: string
}

/** The session's open Turn, or its last. */
export function chargeOf(session: Session, run?: { id: string }): Charge {
  return { sessionId: session.id, turn: latestTurnNumber(eventsOf(session)), ...(run && { runId: run.id }) }
}

export interface SideCall {
  purpose: string
  route: Route
  chargeTo?: Charge
  usage: Usage
  ms: number
  outcome: 'ok' | FailureCause
  /** The cost takes its place. */
  reservation?: string
}

/** What every Confer plugin has spent, and the caps that they share. It holds no content. */
export class Ledger {
  readonly store: Store
  readonly #plugin: string

  constructor(store: Store, plugin: string) {
    this.store = store
    this.#plugin = plugin
  }

  record({ purpose, route, chargeTo, usage, ms, outcome, reservation }: SideCall): void {
    const row = {
      at: Date.now(),
      day: utcDay(),
      plugin: this.#plugin,
      purpose,
      provider: route.provider,
      model: route.model,
      session_id: chargeTo?.sessionId ?? null,
      turn: chargeTo?.turn ?? null,
      run_id: chargeTo?.runId ?? null,
      input_tokens: usage.inputTokens,
      cached_tokens: usage.cachedTokens,
      output_tokens: usage.outputTokens,
      ms: Math.round(ms),
      outcome,
    }
    const columns = Object.keys(row)
    const insert = `INSERT INTO calls (${columns.join()}) VALUES (${columns.map((name) => `:${name}`).join()})`
    this.store.queue((database) => {
      database.prepare(insert).run(row)
      if (reservation) database.prepare(RELEASE).run(reservation)
    })
  }

  score(name: ScoreName, count = 1): void {
    const add =
      'INSERT INTO scores (day, name, count) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET count = count + excluded.count'
    this.store.queue((database) => database.prepare(add).run(utcDay(), name, count))
  }

  /** Why no further side call may start, if a cap is reached. */
  refusal(chargeTo?: Charge): Failed | undefined {
    const read = this.store.read((database) => refusalOf(balances(database, { day: utcDay(), turn: chargeTo })))
    return read.ok && read.value ? { ok: false, failure: read.value } : undefined
  }

  /**
   * Holds a call's likely cost under the caps, for every plugin and process, until it is recorded. While calls in flight
   * may use up a cap it waits for them, so a cap is passed by about one call, and a high guess refuses nobody. Gives no
   * id when there is no cap or no ledger.
   */
  async reserve(
    chargeTo: Charge | undefined,
    guess: () => number,
    signal?: AbortSignal,
  ): Promise<Outcome<string | undefined>> {
    const scope = () => ({ day: utcDay(), turn: chargeTo })
    const capped = this.store.read((database) => balances(database, scope()).length > 0)
    if (!capped.ok || !capped.value) return succeeded(undefined)

    const tokens = guess()
    while (!signal?.aborted) {
      const taken = await this.store.write((database) => reserveIfFree(database, scope(), tokens))
      if (!taken.ok) return this.refusal(chargeTo) ?? succeeded(undefined)
      if (typeof taken.value === 'string') return succeeded(taken.value)
      if (taken.value) return { ok: false, failure: taken.value }
      await sleep(RESERVE_POLL_MS)
    }
    return failed('stopped')
  }

  /** For a reservation whose call was never sent. */
  release(reservation: string | undefined): void {
    if (reservation) this.store.queue((database) => database.prepare(RELEASE).run(reservation))
  }

  /** Null if the ledger cannot be read. */
  tokensOfRun(runId: string): number | null {
    const query = `SELECT total(${TOKENS}) AS tokens FROM calls WHERE run_id = ?`
    const spent = this.store.read((database) => Number(database.prepare(query).get(runId)?.tokens))
    return spent.ok ? spent.value : null
  }

  setCaps(caps: TokenCaps): Promise<Outcome<void>> {
    return this.store.write((database) => {
      const save = database.prepare('INSERT OR REPLACE INTO caps (name, tokens) VALUES (?, ?)')
      save.run('perTurn', caps.perTurn)
      save.run('perDay', caps.perDay)
    })
  }

  view(names?: ScoreName[]): Outcome<UsageView> {
    return this.store.read((database) => {
      const totals = database.prepare(
        `SELECT count(*) AS calls, total(${TOKENS}) AS tokens, total(cached_tokens) AS cachedTokens
         FROM calls WHERE day = :day AND plugin = coalesce(:plugin, plugin)`,
      )
      const totalsOf = (day: string, plugin: string | null) => totals.get({ day, plugin }) as unknown as UsageTotals
      const days = Array.from({ length: DAYS_SHOWN }, (_, index) => utcDay(DAYS_SHOWN - 1 - index))
      const scores = database
        .prepare('SELECT name, sum(count) AS count FROM scores WHERE day > ? GROUP BY name')
        .all(utcDay(DAYS_SHOWN))
        .filter(({ name }) => names?.includes(name as ScoreName) ?? true)
      return {
        days: days.map((day) => ({ day, own: totalsOf(day, this.#plugin), all: totalsOf(day, null) })),
        scores: Object.fromEntries(scores.map((row) => [row.name, row.count])),
        caps: readCaps(database),
        reached: capsReached(database, utcDay()),
      }
    })
  }
}

export function utcDay(daysAgo = 0): string {
  return new Date(Date.now() - daysAgo * DAY_MS).toISOString().slice(0, 10)
}
