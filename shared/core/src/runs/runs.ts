import { randomUUID } from 'node:crypto'
import type { Session } from '../host/index.ts'
import { failureOfError } from '../outcome/localized-error.ts'
import type { Outcome } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import type { Database } from '../store/database.ts'
import type { Store, StoreLayout } from '../store/store.ts'
import { chargeOf } from './ledger.ts'
import { HEARTBEAT_MS, runsElsewhere } from './owner.ts'
import { reportForScripts, type RunReport } from './report.ts'
import type { Run } from './run.ts'
import {
  deleteRuns,
  expireRuns,
  matches,
  readRuns,
  writeRun,
  type Bounds,
  type Retention,
  type Where,
} from './table.ts'

const ENDED_IN_MEMORY = 200

/** A plugin's database, and what is particular to its runs. */
export interface RunLayout<R extends Run> extends StoreLayout {
  retention: Retention
  /** Closes whatever was still in progress in a run that has ended, or that a crash has left. */
  closeUnfinished?(run: R): void
  /** The run without what may not be stored. The rest lasts as long as this process. */
  forDisk?(run: R): R
  report?(run: R): RunReport
}

interface RunWatcher<R> {
  /** It has started, or has ended after `ms`. */
  changed(run: R, ms: number): void
  removed(ids: string[] | 'all'): void
}

export type Ending<R extends Run> = Partial<R> & { state: 'done' | 'failed' | 'stopped' }

export function newRun(session: Session, callId?: string): Omit<Run, 'failure'> {
  const now = Date.now()
  const calls = callId === undefined ? [] : [{ id: callId, at: now }]
  return { id: randomUUID(), ...chargeOf(session), calls, state: 'running', startedAt: now, lastAt: now }
}

/** The life of a plugin's runs. They work without the store, and last as long as this process then. */
export class Runs<R extends Run> {
  readonly store: Store
  readonly #runtime: Runtime
  readonly #layout: RunLayout<R>
  readonly #report: ReturnType<typeof reportForScripts>
  readonly #running = new Map<string, { stop: AbortController; ended: Promise<R> }>()
  /** The runs that run here, and the latest of those that the store does not hold whole. */
  readonly #memory = new Map<string, R>()
  #watcher: RunWatcher<R> | undefined

  constructor(runtime: Runtime, layout: RunLayout<R>) {
    this.#runtime = runtime
    this.#layout = layout
    this.#report = reportForScripts(runtime)
    const prune = (database: Database) => {
      expireRuns(database, layout.retention)
      layout.prune?.(database)
    }
    this.store = runtime.openStore({ ...layout, prune })
  }

  /**
   * Starts or resumes a run, and saves it as `work` changes it in place. `work` must end once its signal fires, which
   * `stop`, the caller's `signal` and unloading all do. Resolves to the ended run, and never rejects.
   */
  start(run: R, work: (signal: AbortSignal) => Promise<Ending<R>>, signal?: AbortSignal): Promise<R> {
    const stop = new AbortController()
    const { promise: ended, resolve } = Promise.withResolvers<R>()
    this.#running.set(run.id, { stop, ended })
    this.#save(Object.assign(run, { state: 'running', failure: undefined }), { takesOver: true })
    const signals = AbortSignal.any([stop.signal, this.#runtime.unloading, ...(signal ? [signal] : [])])
    resolve(this.#live(run, () => work(signals), stop))
    return this.#runtime.track(ended)
  }

  /** Takes a run for this process, to `start` at once, unless one of its `rivals` is running in any process. */
  async claim(run: R, rivals: Where<R>): Promise<boolean> {
    if (this.find(rivals).some(({ state }) => state === 'running')) return false
    const taken = { ...run, state: 'running', lastAt: Date.now() } as const
    this.#memory.set(run.id, taken)
    const claimed = await this.store.write(
      (database) =>
        !readRuns(database, rivals, {}).some((rival) => runsElsewhere(rival.run, rival.pid)) &&
        writeRun(database, this.#forDisk(taken), { takesOver: true }),
    )
    if (!claimed.ok || claimed.value) return true
    this.#memory.delete(run.id)
    return false
  }

  /** Saves progress that a crash should not lose, or a change to a run that has ended. */
  save(run: R): void {
    this.#save(run, { takesOver: !this.#running.has(run.id) })
  }

  /** Resolves once the run has ended. Only the process that runs it can stop it. */
  async stop(id: string): Promise<'stopped' | 'ended' | 'elsewhere'> {
    const running = this.#running.get(id)
    if (!running) return this.get(id)?.state === 'running' ? 'elsewhere' : 'ended'
    running.stop.abort(new Error('The run was stopped.'))
    await running.ended
    return 'stopped'
  }

  /** Forgets runs that have ended. */
  async remove(ids: string[] | 'all'): Promise<Outcome<void>> {
    const removed = await this.store.write((database) => deleteRuns(database, ids))
    if (!removed.ok) return removed
    for (const id of ids === 'all' ? this.#memory.keys() : ids) if (!this.#running.has(id)) this.#memory.delete(id)
    // Until then their text is still in the write-ahead log.
    this.store.read((database) => database.exec('PRAGMA wal_checkpoint(TRUNCATE)'))
    this.#watcher?.removed(ids)
    return removed
  }

  reportOf(run: R): RunReport {
    return this.#layout.report?.(run) ?? {}
  }

  watch(watcher: RunWatcher<R>): void {
    this.#watcher = watcher
  }

  /** Resolves when the run ends, if it runs in this process. */
  whenEnded(id: string): Promise<R> | undefined {
    return this.#running.get(id)?.ended
  }

  get(id: string): R | undefined {
    return this.find({ id } as Where<R>)[0]
  }

  /** Oldest first. A run whose process has gone reads as interrupted, with all that it had saved. */
  find(where: Where<R>, bounds: Bounds = {}): R[] {
    const stored = this.store.read((database) => readRuns(database, where, bounds))
    const others = (stored.ok ? stored.value : []).filter(({ run }) => !this.#memory.has(run.id))
    for (const { run, pid } of others) {
      if (run.state === 'running' && !runsElsewhere(run, pid)) this.#end(run, { state: 'interrupted' })
    }
    const found = [...others.map(({ run }) => run), ...this.#memory.values()].filter((run) =>
      matches(run, where, bounds),
    )
    return found.toSorted((a, b) => a.startedAt - b.startedAt).slice(-(bounds.limit ?? found.length))
  }

  async #live(run: R, work: () => Promise<Ending<R>>, stop: AbortController): Promise<R> {
    const startedAt = run.lastAt
    this.#watcher?.changed(run, 0)
    const heartbeat = setInterval(() => this.save(run), HEARTBEAT_MS)
    const ending = await work().catch((error: unknown) => {
      stop.abort(error)
      return { state: 'failed', failure: failureOfError(error) } as const
    })
    clearInterval(heartbeat)
    const isUnloaded = ending.state === 'stopped' && this.#runtime.unloading.aborted
    this.#end(run, { ...ending, ...(isUnloaded && { state: 'interrupted', failure: undefined }) })
    this.save(run)
    this.#running.delete(run.id)
    this.#report(run, this.reportOf(run))
    this.#watcher?.changed(run, run.lastAt - startedAt)
    return run
  }

  #end(run: R, ending: Pick<Run, 'state'>): void {
    Object.assign(run, ending)
    this.#layout.closeUnfinished?.(run)
  }

  #save(run: R, ownership: { takesOver: boolean }): void {
    if (this.#running.has(run.id)) run.lastAt = Date.now()
    this.#memory.set(run.id, run)
    const write = (database: Database) => {
      const stored = this.#forDisk(run)
      const isOurs = writeRun(database, stored, ownership)
      return { isOurs, isFinal: run.state !== 'running' && (stored === run || !isOurs) }
    }
    this.store.queue(write, (saved) => {
      if (saved.ok && !saved.value.isOurs) void this.stop(run.id)
      if (saved.ok && saved.value.isFinal && this.#memory.get(run.id) === run) this.#memory.delete(run.id)
      const ended = [...this.#memory.values()].filter(({ state }) => state !== 'running')
      for (const { id } of ended.slice(0, -ENDED_IN_MEMORY)) this.#memory.delete(id)
    })
  }

  #forDisk(run: R): R {
    return this.#layout.forDisk?.(run) ?? run
  }
}
