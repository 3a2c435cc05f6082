import { failed, messageOf, succeeded, type Outcome } from '../outcome/outcome.ts'
import { inTransaction, openDatabase, type Database, type DatabaseLayout } from './database.ts'

export interface StoreLayout extends DatabaseLayout {
  /** Deletes what has outlived its retention. Runs on first use, and then at most hourly. */
  prune(database: Database): void
}

const PRUNE_INTERVAL_MS = 3_600_000

/** A database that opens on first use and never throws: a broken store must not break a Turn. */
export class Store {
  readonly #path: () => string
  readonly #layout: StoreLayout
  readonly #warn: (message: string) => void
  #database: Database | undefined
  #prunedAt = 0
  #closed = false

  constructor(path: () => string, layout: StoreLayout, warn: (message: string) => void) {
    this.#path = path
    this.#layout = layout
    this.#warn = warn
  }

  read<T>(query: (database: Database) => T): Outcome<T> {
    if (this.#closed) return failed('store', 'The plugin has been unloaded.')
    return this.#attempt(() => {
      const database = (this.#database ??= openDatabase(this.#path(), this.#layout))
      this.#pruneIfDue(database)
      return query(database)
    })
  }

  /** All of `change` or none of it. */
  write<T>(change: (database: Database) => T): Outcome<T> {
    return this.read((database) => inTransaction(database, () => change(database)))
  }

  close(): void {
    this.#closed = true
    this.#database?.close()
    this.#database = undefined
  }

  #pruneIfDue(database: Database): void {
    if (Date.now() - this.#prunedAt < PRUNE_INTERVAL_MS) return
    this.#prunedAt = Date.now()
    // On its own, so that a full or read-only disk still allows reading.
    this.#attempt(() => this.#layout.prune(database))
  }

  #attempt<T>(work: () => T): Outcome<T> {
    try {
      return succeeded(work())
    } catch (error) {
      const message = `Storage failed. ${messageOf(error)}`
      this.#warn(message)
      return failed('store', message)
    }
  }
}
