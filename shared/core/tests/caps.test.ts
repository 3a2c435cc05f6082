import { spawnSync } from 'node:child_process'
import { DatabaseSync } from 'node:sqlite'
import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { callModel } from '../src/calls/index.ts'
import { storagePath } from '../src/host/paths.ts'
import { MAIN, mount, mountOn } from './mount.ts'

const CALL = { purpose: 'probe', route: MAIN, prompt: 'Hi', timeoutMs: 60_000, chargeTo: { sessionId: 's', turn: 1 } }
const endings = (results) => results.map(({ failure }) => failure?.cause ?? 'ok').toSorted()

test.each([
  ['perDay', "Today's cap is reached: 240 of 170 tokens."],
  ['perTurn', 'The latest Turn reached its cap: 240 of 170 tokens.'],
])('with 50 tokens left %s, one of four calls from two plugins runs, and Usage says so', async (name, sentence) => {
  const { host, runtime } = await mount({ script: () => 'Hi' })
  const other = (await mountOn(host, { name: 'other' })).runtime
  await runtime.ledger.setCaps({ perTurn: null, perDay: null, [name]: 170 })
  await callModel(runtime, CALL)
  expect(runtime.ledger.view().value.reached).toEqual([])

  const results = await Promise.all([runtime, other, runtime, other].map((from) => callModel(from, CALL)))
  expect(endings(results)).toEqual(['ok', 'token-cap', 'token-cap', 'token-cap'])
  expect(host.model.requests).toHaveLength(2)
  expect(other.ledger.view().value.reached).toEqual([
    { en: expect.stringContaining(sentence), zh: expect.stringContaining('已用 240') },
  ])
})

test('calls that turn out to fit all run, one after another', async () => {
  const { runtime } = await mount({ script: () => 'Hi' })
  await runtime.ledger.setCaps({ perTurn: 1000, perDay: null })
  expect(endings(await Promise.all([1, 2, 3].map(() => callModel(runtime, CALL))))).toEqual(['ok', 'ok', 'ok'])
})

test('far below the cap, and in other Turns, calls run side by side', async () => {
  const { promise: gate, resolve } = Promise.withResolvers()
  const { host, runtime } = await mount({ script: () => ({ text: 'Hi there', gate }) })
  await runtime.ledger.setCaps({ perTurn: 100, perDay: 100_000 })
  const calls = [1, 2, 3].map((turn) => callModel(runtime, { ...CALL, chargeTo: { sessionId: 's', turn } }))
  await until('three requests at once', () => host.model.requests.length === 3)
  resolve()
  expect(endings(await Promise.all(calls))).toEqual(['ok', 'ok', 'ok'])
})

test('a call that waits in vain names the cap, and a stopped call frees what it held', async () => {
  const { host, runtime } = await mount({ script: () => ({ hang: true }) })
  await runtime.ledger.setCaps({ perTurn: 100, perDay: null })
  const stop = new AbortController()
  const holder = callModel(runtime, { ...CALL, signal: stop.signal })
  await until('the first request', () => host.model.requests[0])
  expect((await callModel(runtime, { ...CALL, timeoutMs: 500 })).failure.cause).toBe('token-cap')

  host.model.use(() => 'Hi')
  stop.abort()
  expect(endings(await Promise.all([holder, callModel(runtime, CALL)]))).toEqual(['ok', 'stopped'])
})

test("another process's reservation counts while it lives, and not once it is gone", async () => {
  const { host, runtime } = await mount({ script: () => 'Hi' })
  await runtime.ledger.setCaps({ perTurn: 1000, perDay: null })
  await runtime.ledger.reserve(CALL.chargeTo, () => 1000)
  using database = new DatabaseSync(storagePath(host.ctx, 'ledger.sqlite'))
  const handTo = (pid) => database.prepare('UPDATE reservations SET pid = ?').run(pid)

  handTo(process.ppid)
  expect((await callModel(runtime, { ...CALL, timeoutMs: 500 })).failure.cause).toBe('token-cap')
  handTo(spawnSync(process.execPath, ['--version']).pid)
  expect((await callModel(runtime, CALL)).ok).toBe(true)
})
