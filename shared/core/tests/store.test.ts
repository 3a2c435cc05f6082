import { execFile } from 'node:child_process'
import { readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { promisify } from 'node:util'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { Ledger, LEDGER_LAYOUT } from '../src/runs/ledger.ts'
import { Store } from '../src/store/store.ts'

const FIRST = 'CREATE TABLE notes (n INTEGER)'
const SECOND = 'ALTER TABLE notes ADD COLUMN text TEXT'
const insert = (database) => database.exec('INSERT INTO notes (n) VALUES (1)')
const rows = (database) => database.prepare('SELECT * FROM notes').all()

let path
beforeEach(() => {
  const home = tempDir()
  path = join(home, 'test.sqlite')
  return () => removeDir(home)
})

function open(layout, warn = () => {}) {
  const store = new Store(() => path, { prune() {}, ...layout }, warn)
  onTestFinished(() => store.close())
  return store
}

test('an older database is migrated and keeps its rows', () => {
  open({ migrations: [FIRST] }).write(insert)
  expect(open({ migrations: [FIRST, SECOND] }).read(rows).value).toEqual([{ n: 1, text: null }])
})

test.skipIf(process.platform === 'win32')('only its owner can read it', () => {
  open({ migrations: [FIRST] }).write(insert)
  expect([path, `${path}-wal`].map((file) => statSync(file).mode & 0o777)).toEqual([0o600, 0o600])
})

test('a newer database is reported and left intact', async () => {
  const newer = open({ migrations: [FIRST, SECOND] })
  newer.write(insert)
  await newer.close()
  const before = readFileSync(path)

  expect((await open({ migrations: [FIRST] }).write(insert)).failure.message).toMatch(/newer release/)
  expect(readFileSync(path)).toEqual(before)
})

test('a damaged database is reported and left intact', async () => {
  writeFileSync(path, 'not a database '.repeat(100))

  expect((await open({ migrations: [FIRST] }).write(insert)).failure.message).toContain(path)
  expect(readFileSync(path, 'utf8')).toBe('not a database '.repeat(100))
})

test('a write that fails leaves nothing behind', async () => {
  const store = open({ migrations: [FIRST] })
  const outcome = await store.write((database) => {
    insert(database)
    throw new Error('halfway')
  })

  expect(outcome.ok).toBe(false)
  expect(store.read(rows).value).toEqual([])
})

test('processes that create and write one database at once lose nothing', async () => {
  const script = `
    import { Store } from ${JSON.stringify(new URL('../src/store/store.ts', import.meta.url))}
    const store = new Store(() => process.argv[1], { migrations: ['${FIRST}'], prune() {} }, console.error)
    for (let i = 0; i < 25; i++) store.queue((db) => db.exec('INSERT INTO notes SELECT count(*) FROM notes'))`
  const run = () => promisify(execFile)(process.execPath, ['--input-type=module', '-e', script, path])
  await Promise.all([run(), run(), run()])

  expect(
    open({ migrations: [FIRST] })
      .read(rows)
      .value.map(({ n }) => n),
  ).toEqual([...Array(75).keys()])
})

/** Another connection with `BEGIN IMMEDIATE` left open. */
function lock() {
  const other = new DatabaseSync(path)
  onTestFinished(() => other.close())
  other.exec('BEGIN IMMEDIATE')
  return () => other.exec('COMMIT')
}

test('under a lock, reads go on, and queued writes wait their turn without blocking', async () => {
  const store = open({ migrations: [FIRST] })
  await store.write(insert)
  const unlock = lock()

  for (const n of [2, 3]) store.queue((database) => database.exec(`INSERT INTO notes VALUES (${n})`))
  expect(store.read((database) => database.prepare('PRAGMA busy_timeout').get().timeout).value).toBe(0)
  expect(store.read(rows).value).toEqual([{ n: 1 }])
  unlock()
  await expect.poll(() => store.read(rows).value).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }])
})

test('a write that is awaited, or still queued at the end, reports a lock that lasts', async () => {
  const warn = vi.fn()
  const store = open({ migrations: [FIRST] }, warn)
  await store.write(insert)
  lock()

  expect((await store.write(insert)).failure.message).toContain('locked')
  const settle = vi.fn()
  store.queue(insert, settle)
  await store.close()
  expect(settle).toHaveBeenCalledExactlyOnceWith(expect.objectContaining({ ok: false }))
  expect(warn).toHaveBeenCalledWith(expect.stringContaining('locked'))
})

test('a migration that meets a lock is made once the lock has gone', async () => {
  await open({ migrations: [FIRST] }).write(insert)
  const unlock = lock()
  const store = open({ migrations: [FIRST, SECOND] })
  expect(store.read(rows).ok).toBe(false)
  unlock()
  expect(store.read(rows).value).toEqual([{ n: 1, text: null }])
})

test('the ledger works on a schema that a later release has added to', () => {
  const migrations = [
    ...LEDGER_LAYOUT.migrations,
    'ALTER TABLE calls ADD COLUMN cost REAL; ALTER TABLE scores ADD COLUMN x',
  ]
  new Ledger(open({ migrations }), 'later').setCaps({ perTurn: null, perDay: 3 })
  const ledger = new Ledger(open(LEDGER_LAYOUT), 'earlier')
  const usage = { inputTokens: 1, cachedTokens: 1, outputTokens: 1 }
  ledger.record({ purpose: 'p', route: { provider: 'a', model: 'b' }, usage, ms: 1, outcome: 'ok' })
  ledger.score('ask')
  ledger.score('ask')

  expect(ledger.refusal().failure.cause).toBe('token-cap')
  expect(ledger.view().value.scores).toEqual({ ask: 2 })
})
