import { mkdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/launcher'
import { onTestFinished, vi } from 'vitest'

const SOON_AFTER_THE_DUMPS = new Date('2027-01-01T12:00:00Z')

/**
 * A home, for the running test, whose databases are loaded from SQL dumps: `{ ledger: url }` gives `ledger.sqlite`.
 * `Date` runs on from the day of the dumps, so that retention deletes nothing.
 */
export function restoredHome(dumps: Record<string, URL>): string {
  const home = tempDir()
  const folder = join(home, 'storages', 'confer')
  mkdirSync(folder, { recursive: true })
  const { DatabaseSync } = process.getBuiltinModule('node:sqlite')
  for (const [name, dump] of Object.entries(dumps)) {
    const database = new DatabaseSync(join(folder, `${name}.sqlite`))
    database.exec('PRAGMA journal_mode = WAL')
    database.exec(readFileSync(dump, 'utf8'))
    database.close()
  }

  vi.useFakeTimers({ toFake: ['Date'], now: SOON_AFTER_THE_DUMPS, shouldAdvanceTime: true })
  onTestFinished(() => {
    vi.useRealTimers()
    removeDir(home)
  })
  return home
}
