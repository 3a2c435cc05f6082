import { execFile } from 'node:child_process'
import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import { promisify } from 'node:util'
import { build } from 'tsup'
import { describe, expect, it, onTestFinished, vi } from 'vitest'
import { INDEX_LAYOUT } from '../../src/routing/layout.ts'
import buildConfig from '../../tsup.config.ts'
import { call, idsIn, idsOf, startRouter, temporaryDirectory } from './fixture.ts'

const packageRoot = join(import.meta.dirname, '../..')

/** Runs `body` in a new process, with a `router` over 60 sessions. Resolves with its output once it exits. */
async function inProcess(entry, file, body) {
  const script = `
    import { createRouter } from ${JSON.stringify(pathToFileURL(entry))}
    const sessions = Array.from({ length: 60 }, (_, index) => ({ id: 's' + index, revision: '1' }))
    const read = async (id) => ({ messages: [{ origin: 'conversation', text: 'topic' + id }] })
    const source = { list: async () => sessions, read, isExcluded: () => false }
    const router = createRouter({ file: ${JSON.stringify(file)}, source })
    async function held(work) {
      const timer = setInterval(() => {}, 1000)
      return work.finally(() => clearInterval(timer))
    }
    ${body}`
  const { stdout } = await promisify(execFile)(process.execPath, ['--input-type=module', '-e', script], {
    timeout: 80_000,
  })
  return stdout.trim()
}

describe('the index file and its worker', { timeout: 90_000 }, () => {
  const sourceEntry = join(packageRoot, 'src/routing/index.ts')

  it.skipIf(process.platform === 'win32')('is private to the user', async () => {
    const { router, file } = startRouter()
    await router.sync()
    expect([file, `${file}-wal`].map((path) => statSync(path).mode & 0o777)).toEqual([0o600, 0o600])
  })

  it('is closed by disposal, and not opened again', async () => {
    const { router, file, ask } = startRouter()
    await router.sync()
    await router.dispose()
    expect((await ask('webhook')).index).toEqual({ state: 'failed', cause: 'The index has been closed' })
    expect(existsSync(`${file}-wal`)).toBe(false)
  })

  it('when damaged is reported and left intact, names still route, and removing it is enough', async () => {
    const { router, file, ask } = startRouter()
    const damage = 'not a database '.repeat(100)
    writeFileSync(file, damage)
    expect(await ask('What is new in /repos/shop?')).toMatchObject({
      candidates: [{ sessionId: 'billing', reason: { kind: 'directory' } }],
      index: { state: 'failed', cause: expect.stringContaining(file) },
    })
    expect((await router.rebuild()).state).toBe('failed')
    expect(readFileSync(file, 'utf8')).toBe(damage)

    rmSync(file)
    expect(idsOf(await ask('webhook'))).toEqual(['billing'])
  })

  it('when written by a newer release is reported and left intact', async () => {
    const { router, file } = startRouter()
    const database = new DatabaseSync(file)
    database.exec('PRAGMA user_version = 99')
    database.close()
    const before = readFileSync(file)
    expect(await router.rebuild()).toEqual({ state: 'failed', cause: expect.stringContaining('newer') })
    expect(readFileSync(file)).toEqual(before)
  })

  it('in format 1 is rebuilt by the background pass, and names route meanwhile', async () => {
    const { router, source, sessions, file, ask, bytesOnDisk } = startRouter()
    const old = new DatabaseSync(file)
    old.exec(`PRAGMA journal_mode = WAL; ${INDEX_LAYOUT.migrations[0]}; PRAGMA user_version = 1;
      INSERT INTO sessions VALUES (1, 'billing', 1, '1', 'Monday chores', '/repos/shop', NULL);
      INSERT INTO passages VALUES (4096, 'A leftover'); INSERT INTO terms (rowid, words) VALUES (4096, 'leftover')`)
    old.close()
    sessions[0].calls = [call('edit', { file_path: 'src/refunds.ts' })]
    const listing = Promise.withResolvers()
    source.list.mockReturnValueOnce(listing.promise)

    expect(
      await router.route({ question: 'What is new in /repos/shop?', sessions, limit: 3, catchUpMs: 1 }),
    ).toMatchObject({
      candidates: [{ sessionId: 'billing' }],
      index: { state: 'indexing' },
    })
    listing.resolve(sessions)
    expect(await ask('refunds')).toMatchObject({ candidates: [{ sessionId: 'billing' }], index: { sessions: 3 } })
    expect(bytesOnDisk()).not.toContain('eftov')
  })

  it('has its write-ahead log emptied once another reader lets go', async () => {
    const { router, file, excluded } = startRouter()
    await router.sync()
    const reader = new DatabaseSync(file)
    onTestFinished(() => reader.close())
    reader.exec('BEGIN; SELECT * FROM sessions')
    excluded.push('billing')
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] })
    onTestFinished(() => vi.useRealTimers())
    await router.sync()
    expect(statSync(`${file}-wal`).size).toBeGreaterThan(0)

    reader.exec('COMMIT')
    await vi.advanceTimersByTimeAsync(10_000)
    vi.useRealTimers()
    await expect.poll(() => statSync(`${file}-wal`).size, { timeout: 50_000 }).toBe(0)
    expect(readFileSync(file, 'latin1')).not.toMatch(/ebhook|onday/)
  })

  it('is shared by two processes that index at once', async () => {
    const file = join(temporaryDirectory(), 'index.sqlite')
    const body = `console.log((await held(router.sync())).state)`
    expect(await Promise.all([1, 2].map(() => inProcess(sourceEntry, file, body)))).toEqual(['ready', 'ready'])
    expect(idsIn(file)).toHaveLength(60)
  })

  it('runs from the build, holds the process for an answer, and lets it exit in the middle of a pass', async () => {
    const outDir = temporaryDirectory()
    const [server] = buildConfig
    expect(server.entry).toContain('src/routing/worker.ts')
    // With the plugin's own entry, since what it shares with the worker must import nothing of the host.
    const entry = {
      plugin: join(packageRoot, 'src/index.ts'),
      index: sourceEntry,
      'routing/worker': join(packageRoot, 'src/routing/worker.ts'),
    }
    await build({ ...server, esbuildPlugins: [], entry, outDir, dts: false, config: false, silent: true })
    writeFileSync(join(outDir, 'package.json'), '{"type":"module"}')

    const output = await inProcess(
      join(outDir, 'index.js'),
      join(outDir, 'index.sqlite'),
      `await held(router.sync())
       const { candidates } = await router.route({ question: 'topics7', sessions, limit: 3 })
       console.log(candidates[0].sessionId)
       source.read = () => new Promise(() => {})
       router.rebuild().then(() => console.log('held until the pass ended'))`,
    )
    expect(output).toBe('s7')
  })
})
