import { closeSync, mkdirSync, openSync } from 'node:fs'
import { dirname } from 'node:path'
import type { DatabaseSync } from 'node:sqlite'
import { messageOf } from '../outcome/outcome.ts'

export type Database = DatabaseSync

export interface DatabaseLayout {
  /** SQL scripts, oldest first. A database's version is how many of them have run, so only ever append. */
  migrations: readonly string[]
  /** Set when later versions only add to the schema, so that this version may use their database. */
  acceptsNewer?: boolean
}

const SQLITE_BUSY = 5

/**
 * Opens or creates a private database and migrates it. A damaged or newer one throws and is left as it is.
 * A wait for a lock blocks the thread, so only a worker may ask for one.
 */
export function openDatabase(path: string, layout: DatabaseLayout, lockWaitMs = 0): Database {
  let database: Database | undefined
  try {
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
    createPrivately(path)
    // Loaded on first use, to keep it out of the host's start.
    database = new (process.getBuiltinModule('node:sqlite').DatabaseSync)(path, { timeout: lockWaitMs })
    migrate(database, layout)
    return database
  } catch (error) {
    database?.close()
    throw new Error(`Cannot use ${path}: ${messageOf(error)}`, { cause: error })
  }
}

/** Runs `work` holding the write lock, so a read and the write that depends on it are one step across processes. */
export function inTransaction<T>(database: Database, work: () => T): T {
  database.exec('BEGIN IMMEDIATE')
  try {
    const result = work()
    database.exec('COMMIT')
    return result
  } catch (error) {
    if (database.isTransaction) database.exec('ROLLBACK')
    throw error
  }
}

export function isLocked(error: unknown): boolean {
  const { errcode = 0, cause } = error as { errcode?: number; cause?: unknown }
  // The low byte, since SQLite has several kinds of busy.
  return errcode % 256 === SQLITE_BUSY || (cause !== undefined && isLocked(cause))
}

function createPrivately(path: string): void {
  // Exclusive, because closing a descriptor of a database in use would drop this process's locks on it.
  try {
    closeSync(openSync(path, 'wx', 0o600))
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error
  }
}

function migrate(database: Database, { migrations, acceptsNewer }: DatabaseLayout): void {
  const version = () => Number(database.prepare('PRAGMA user_version').get()?.user_version)
  if (version() > migrations.length && !acceptsNewer) {
    throw new Error(
      `a newer release wrote it (format ${version()}, this one reads ${migrations.length}). Update the plugin.`,
    )
  }
  useWriteAheadLog(database)
  database.exec('PRAGMA synchronous = NORMAL; PRAGMA secure_delete = ON')
  if (version() >= migrations.length) return

  inTransaction(database, () => {
    // Read again under the lock: another process may have migrated meanwhile.
    const pending = migrations.slice(version())
    for (const script of pending) database.exec(script)
    if (pending.length > 0) database.exec(`PRAGMA user_version = ${migrations.length}`)
  })
}

function useWriteAheadLog(database: Database): void {
  try {
    database.exec('PRAGMA journal_mode = WAL')
  } catch (error) {
    // Another process is making the same switch, which SQLite does not wait for. It holds for us too.
    if (!isLocked(error)) throw error
  }
}
