import { failed, messageOf, succeeded, type Outcome } from '../outcome/outcome.ts'
import { inTransaction, isLocked, openDatabase, type Database, type DatabaseLayout } from './database.ts'

export interface StoreLayout extends DatabaseLayout {
  /** Deletes what has outlived its retention. Runs on first use, and then at most hourly. */
  prune?(database: Database): void
}

const PRUNE_INTERVAL_MS = 3_600_000
const RETRY_MS = 25
/** How long a write keeps trying while another process holds the lock. */
const PATIENCE_MS = { awaited: 1000, queued: 600_000 }
const LOCKED = failed('store', {
  en: 'Storage failed. Another process keeps the database locked.',
  zh: '存储失败：数据库一直被另一个进程锁定。',
})

interface Write {
  change(database: Database): unknown
  giveUpAt: number
  settle(outcome: Outcome<never>): void
}

/** A database that opens on first use, never throws and never blocks on a lock: it must not break or stall a Turn. */
export class Store {
  readonly #path: () => string
  readonly #layout: StoreLayout
  readonly #warn: (message: string) => void
  #database: Database | undefined
  #waiting: Write[] = []
  #retry: NodeJS.Timeout | undefined
  #prunedAt = 0
  #closed = false

  constructor(path: () => string, layout: StoreLayout, warn: (message: string) => void) {
    this.#path = path
    this.#layout = layout
    this.#warn = warn
  }

  /** A writer in another process does not hold this up. Writes that still wait are not seen. */
  read<T>(query: (database: Database) => T): Outcome<T> {
    if (this.#closed) return failed('store', { en: 'The plugin has been unloaded.', zh: '插件已卸载。' })
    return this.#attempt(() => {
      const database = (this.#database ??= openDatabase(this.#path(), this.#layout))
      if (Date.now() - this.#prunedAt >= PRUNE_INTERVAL_MS) this.#prune(database)
      return query(database)
    })
  }

  /** All of `change` or none of it, after the writes before it. Unless the database is locked, it is done on return. */
  write<T>(change: (database: Database) => T): Promise<Outcome<T>> {
    return new Promise((settle) => this.#enqueue(change, settle, PATIENCE_MS.awaited))
  }

  /** A write that nobody waits for, so it can outlast a long lock. */
  queue<T>(change: (database: Database) => T, settle: (outcome: Outcome<T>) => void = () => {}): void {
    this.#enqueue(change, settle, PATIENCE_MS.queued)
  }

  /** For when a retention has been shortened. */
  pruneNow(): void {
    this.#prunedAt = 0
    this.read(() => undefined)
  }

  /** Writes that still wait get a last chance, and are reported if they miss it. */
  async close(): Promise<void> {
    for (const write of this.#waiting) write.giveUpAt = performance.now() + PATIENCE_MS.awaited
    if (this.#waiting.length > 0) await this.write(() => undefined)
    this.#closed = true
    this.#database?.close()
    this.#database = undefined
  }

  #enqueue(change: Write['change'], settle: Write['settle'], patienceMs: number): void {
    this.#waiting.push({ change, settle, giveUpAt: performance.now() + patienceMs })
    this.#drain()
  }

  #drain(): void {
    for (let next = this.#waiting[0]; next; next = this.#waiting[0]) {
      const { change } = next
      const outcome = this.read((database) => inTransaction(database, () => change(database)))
      if (outcome === LOCKED) break
      this.#waiting.shift()?.settle(outcome as Outcome<never>)
    }
    const now = performance.now()
    const { late = [], patient = [] } = Object.groupBy(this.#waiting, ({ giveUpAt }) =>
      giveUpAt <= now ? 'late' : 'patient',
    )
    this.#waiting = patient
    for (const write of late) write.settle(LOCKED)
    if (late.length > 0) this.#warn(LOCKED.failure.message)
    clearTimeout(this.#retry)
    if (this.#waiting.length > 0) this.#retry = setTimeout(() => this.#drain(), RETRY_MS)
  }

  #prune(database: Database): void {
    // On its own, so that a full or read-only disk still allows reading.
    if (this.#attempt(() => this.#layout.prune?.(database)) !== LOCKED) this.#prunedAt = Date.now()
  }

  #attempt<T>(work: () => T): Outcome<T> {
    try {
      return succeeded(work())
    } catch (error) {
      if (isLocked(error)) return LOCKED
      const message = `Storage failed. ${messageOf(error)}`
      this.#warn(message)
      return failed('store', { en: message, zh: `存储失败。（${messageOf(error)}）` })
    }
  }
}
