import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { fileURLToPath } from 'node:url'
import { Runtime } from '@dsh-confer/core/plugin'
import { Runs } from '@dsh-confer/core/runs'
import { startServices } from '@dsh-confer/testkit'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { LAYOUT } from '../src/store/layout.ts'
import { Quota } from '../src/store/quota.ts'
import { readSamples, recordSample } from '../src/store/samples.ts'
import { QUESTION, solo, startGroup } from './group.ts'

afterEach(() => vi.useRealTimers())

async function openStore() {
  const services = await startServices()
  onTestFinished(() => services.dispose())
  const runs = new Runs(new Runtime(services.ctx, 'advisor-group'), LAYOUT)
  return { home: services.home, runs, store: runs.store }
}

function setClock(time) {
  vi.useFakeTimers({ toFake: ['Date'] })
  vi.setSystemTime(time)
}

test('the quota is exact across concurrent calls and a restart', async () => {
  const group = await startGroup({ ...solo(), quota: { maxPerDay: 3 } })
  const ask = { toolCalls: [{ name: 'ask_advisors', arguments: { question: QUESTION } }] }
  group.script({ primary: ({ toolResults }) => (toolResults.length > 0 ? 'Done' : ask) })
  const agents = await Promise.all(Array.from({ length: 6 }, () => group.services.createAgent()))
  const turns = await Promise.all(agents.map((agent) => group.services.prompt(agent, 'Go')))
  expect(turns.filter(({ toolResults }) => toolResults[0].meta.reason === 'daily-limit-reached')).toHaveLength(3)
  expect(group.sentTo('Ann')).toHaveLength(3)

  await group.restart()
  expect(await group.quota()).toEqual({ enabled: true, limit: 3, used: 3, remaining: 0 })
})

test('the quota is exact across processes', async () => {
  const { home, store } = await openStore()
  const script = fileURLToPath(new URL('take-quota.ts', import.meta.url))
  const children = Array.from({ length: 3 }, () => spawn(process.execPath, [script, home]))
  await Promise.all(children.map(({ stdout }) => once(stdout, 'readable').then(() => stdout.read())))
  for (const { stdin } of children) stdin.end()
  const taken = await Promise.all(children.map(async ({ stdout }) => Number(await text(stdout))))
  expect(taken.reduce((sum, count) => sum + count)).toBe(100)
  expect(new Quota(store, () => 0).view({ enabled: true, maxPerDay: 100 }).used).toBe(100)
})

test('the quota counts while it is off, and starts again at midnight UTC', async () => {
  const quota = new Quota((await openStore()).store, () => 0)
  const take = (enabled) => quota.take({ enabled, maxPerDay: 2 })
  setClock('2030-01-01T23:59:59Z')
  expect(await Promise.all([take(false), take(false), take(false), take(true)])).toEqual([true, true, true, false])
  setClock('2030-01-02T00:00:00Z')
  expect(await Promise.all([take(true), take(true), take(true)])).toEqual([true, true, false])
})

test.each([
  ['{"date":"2030-01-01","count":7}', 8],
  ['\uFEFF{"date":"2030-01-01","count":7}\r\n', 8],
  ['{"date":"2029-12-31","count":7}', 1],
  ['{"date":"2030-01-01","count":-7}', 1],
  ['{"date":', 1],
])("after dsh-advisor-group's daily-guard.json %j, one consultation makes %i", async (saved, used) => {
  setClock('2030-01-01T12:00:00Z')
  const group = await startGroup(solo())
  const folder = join(group.services.home, 'storages', 'advisor-group')
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'daily-guard.json'), saved)
  await group.ask()
  expect(await group.quota()).toMatchObject({ used })
})

test('samples are bounded in number and length', async () => {
  const { store } = await openStore()
  for (let n = 0; n < 505; n++) recordSample(store, { question: `${n} `.padEnd(999, 'x'), reason: 'routine' })
  const { total, samples } = readSamples(store).value
  expect(total).toBe(500)
  expect(samples[0].question).toBe('504 '.padEnd(200, 'x'))
})

test('old consultations go, but never half of one', async () => {
  const { runs } = await openStore()
  const save = (consultationId, round) => {
    const times = { startedAt: Date.now(), lastAt: Date.now() }
    runs.save({
      id: consultationId + round,
      consultationId,
      sessionId: 's',
      turn: 1,
      calls: [],
      state: 'done',
      ...times,
    })
  }
  setClock('2030-01-01')
  save('old', 1)
  save('followed', 1)
  setClock('2030-03-01')
  save('followed', 3)
  setClock('2030-05-01')
  expect(['old', 'followed'].map((consultationId) => runs.find({ consultationId }).length)).toEqual([0, 2])
})
