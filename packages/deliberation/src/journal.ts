import type { Runtime } from '@dsh-confer/core/plugin'
import type { Store, StoreLayout } from '@dsh-confer/core/store'
import type { Branch, ReviewSummary, Run } from './types.ts'

const DAYS_KEPT = 90
const RUNS_KEPT = 5000
const RUNS_REMEMBERED = 100
const REVIEWS_LISTED = 200

const LAYOUT: StoreLayout = {
  migrations: [
    `CREATE TABLE runs (
       session_id TEXT NOT NULL, id TEXT NOT NULL, at INTEGER NOT NULL, turn INTEGER NOT NULL,
       summary TEXT, run TEXT NOT NULL, PRIMARY KEY (session_id, id)
     );
     CREATE INDEX runs_by_time ON runs (at);`,
  ],
  prune(database) {
    database.prepare('DELETE FROM runs WHERE at < ?').run(Date.now() - DAYS_KEPT * 86_400_000)
    database
      .prepare('DELETE FROM runs WHERE at < (SELECT at FROM runs ORDER BY at DESC LIMIT 1 OFFSET ?)')
      .run(RUNS_KEPT)
  },
}

interface Entry {
  sessionId: string
  run: Run
  /** Set while it runs. */
  stop?: AbortController
}

/** The runs that cards show. Recent ones are also held in memory, so they can be seen when the store is broken. */
export class Journal {
  readonly #store: Store
  readonly #recent = new Map<string, Entry>()

  constructor(runtime: Runtime) {
    this.#store = runtime.openStore(LAYOUT)
  }

  /** Shows `run` live while `work` changes it. The signal fires if the user cancels it from its card. */
  async record(sessionId: string, run: Run, work: (cancelled: AbortSignal) => Promise<void>): Promise<void> {
    const stop = new AbortController()
    const entry: Entry = { sessionId, run, stop }
    this.#remember(entry)
    // What a crash leaves behind.
    this.save(sessionId, { ...run, branches: run.branches.map(interrupted) })
    try {
      await work(stop.signal)
    } finally {
      entry.stop = undefined
      this.save(sessionId, run)
    }
  }

  save(sessionId: string, run: Run): void {
    const summary = summaryOf(run)
    const row = [sessionId, run.id, Date.now(), run.turn, summary ? JSON.stringify(summary) : null, JSON.stringify(run)]
    this.#store.write((database) => database.prepare('REPLACE INTO runs VALUES (?, ?, ?, ?, ?, ?)').run(...row))
  }

  cancel(sessionId: string, id: string): void {
    this.#recent.get(keyOf(sessionId, id))?.stop?.abort()
  }

  isRunning(sessionId: string, id: string): boolean {
    return this.#recent.get(keyOf(sessionId, id))?.stop !== undefined
  }

  find(sessionId: string, id: string): Run | undefined {
    const remembered = this.#recent.get(keyOf(sessionId, id))?.run
    return remembered ?? this.#select<Run>('run FROM runs WHERE session_id = ? AND id = ?', sessionId, id)[0]
  }

  ofTurn(sessionId: string, turn: number): Run[] {
    const stored = this.#select<Run>('run FROM runs WHERE session_id = ? AND turn = ?', sessionId, turn)
    return latestOfEach([...stored, ...this.#remembered(sessionId).filter((run) => run.turn === turn)])
  }

  /** The session's automatic reviews. */
  reviews(sessionId: string): ReviewSummary[] {
    const query = 'summary FROM runs WHERE session_id = ? AND summary IS NOT NULL ORDER BY turn DESC LIMIT ?'
    const stored = this.#select<ReviewSummary>(query, sessionId, REVIEWS_LISTED)
    return latestOfEach([...stored, ...this.#remembered(sessionId).flatMap((run) => summaryOf(run) ?? [])])
  }

  #remember(entry: Entry): void {
    this.#recent.set(keyOf(entry.sessionId, entry.run.id), entry)
    for (const [key, { stop }] of this.#recent) {
      if (!stop && this.#recent.size > RUNS_REMEMBERED) this.#recent.delete(key)
    }
  }

  #remembered(sessionId: string): Run[] {
    return [...this.#recent.values()].flatMap((entry) => (entry.sessionId === sessionId ? [entry.run] : []))
  }

  /** Reads one JSON column. */
  #select<T>(query: string, ...values: (string | number)[]): T[] {
    const read = this.#store.read((database) => {
      const rows = database.prepare(`SELECT ${query}`).all(...values)
      return rows.map((row) => JSON.parse(String(Object.values(row)[0])) as T)
    })
    return read.ok ? read.value : []
  }
}

const keyOf = (sessionId: string, id: string) => JSON.stringify([sessionId, id])

function latestOfEach<T extends { id: string }>(items: T[]): T[] {
  return [...new Map(items.map((item) => [item.id, item])).values()]
}

function interrupted(branch: Branch): Branch {
  const progress = { ...branch.progress, endedAt: branch.progress.startedAt }
  return { ...branch, progress, stopReason: 'aborted', diagnostic: 'The host ended before this branch did.' }
}

function summaryOf({ id, trigger, answerIds, delivery, branches: [branch] }: Run): ReviewSummary | undefined {
  if (trigger !== 'automatic' || !branch) return undefined
  return {
    id,
    answerIds,
    state: stateOf(branch),
    findings: branch.packet?.items?.length ?? 0,
    observed: delivery === 'observed',
    startedAt: branch.progress.startedAt,
  }
}

function stateOf({ stopReason, packet, runId }: Branch): ReviewSummary['state'] {
  if (stopReason === undefined) return 'running'
  if (stopReason === 'aborted') return 'stopped'
  if (packet) return packet.status
  return runId === undefined ? 'skipped' : 'failed'
}
