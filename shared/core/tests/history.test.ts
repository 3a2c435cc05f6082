import { globSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect, onTestFinished, test } from 'vitest'
import { callModel } from '../src/calls/index.ts'
import { keepHistory, switchedOff } from '../src/history/index.ts'
import { chargeOf, CREATE_RUNS, newRun, Runs } from '../src/runs/index.ts'
import { MAIN, mountOn, startHost } from './mount.ts'

const LAYOUT = { migrations: [CREATE_RUNS], retention: { count: 1000 }, report: ({ report }) => report ?? {} }
const USAGE = { inputTokens: 1000, cacheReadTokens: 500, outputTokens: 200 }
const findings = (...texts) => ({ findings: texts.map((text) => ({ text })) })

async function mountPlugin(host, name, options = {}) {
  let runs, history
  const { runtime, fiber } = await mountOn(host, {
    name,
    setUp(parts) {
      runs = new Runs(parts.runtime, LAYOUT)
      if (options) history = keepHistory({ ...parts, runs }, options)
    },
  })
  async function run({ session }, report, ending = { state: 'done' }) {
    const started = newRun(session)
    const call = { purpose: 'p', route: MAIN, prompt: '?', timeoutMs: 30_000, chargeTo: chargeOf(session, started) }
    return runs.start(started, () => callModel(runtime, call).then(() => ({ ...ending, report })))
  }
  const routes = host.routes(name)
  return { runtime, runs, history, fiber, run, post: routes.post, get: async (path) => (await routes.get(path)).body }
}

async function start(options) {
  const host = await startHost({ web: true, persistence: true, script: () => ({ text: 'Fine.', usage: USAGE }) })
  const agent = await host.createAgent()
  await host.prompt(agent, 'Hello')
  return { host, agent, one: await mountPlugin(host, 'one', options) }
}

function openLedger(host) {
  const database = new DatabaseSync(join(host.home, 'storages', 'confer', 'ledger.sqlite'), { timeout: 5000 })
  onTestFinished(() => database.close())
  return database
}

test('either plugin lists and scores the runs of both, by outcome and workspace', async () => {
  const { host, agent, one } = await start()
  const two = await mountPlugin(host, 'two')
  const elsewhere = await host.createAgent({ cwd: host.home })
  const raised = await one.run(agent, findings('Off by one', 'No test'))
  await one.run(agent, {})
  await one.run(agent, { wasNotDue: true })
  await two.run(elsewhere, {}, { state: 'failed', failure: { cause: 'timeout', message: 'Too slow.' } })

  for (const [item, rating] of [
    ['finding-0', 'useful'],
    ['finding-1', 'useful'],
    ['finding-1', 'wrong'],
  ]) {
    await two.post('ratings', { runId: raised.id, item, rating })
  }
  const { byPlugin, byModel, days } = await two.get('history/scorecard')
  expect(byPlugin).toMatchObject([
    { name: 'one', runs: 2, raised: 2, useful: 1, wrong: 1, unchecked: 0, tokens: 3400 },
    { name: 'two', runs: 1, raised: 0, unchecked: 1, tokens: 1700 },
  ])
  expect(byModel).toMatchObject([{ name: 'scripted/main', runs: 3, tokens: 5100 }])
  expect(days.at(-1)).toMatchObject({ runs: 3, raised: 1 })

  const outcomes = async (filter) =>
    (await two.get(`history?${new URLSearchParams(filter)}`)).entries.map((entry) => entry.outcome)
  expect(await outcomes({})).toEqual(['unchecked', 'clear', 'raised'])
  expect(await outcomes({ plugin: 'one', outcome: 'raised' })).toEqual(['raised'])
  expect(await outcomes({ workspace: host.home })).toEqual(['unchecked'])
})

test('a rating can be taken back, and one of something that the run did not raise is refused', async () => {
  const { agent, one } = await start()
  const { id: runId } = await one.run(agent, findings('Off by one'))
  await one.post('ratings', { runId, item: 'finding-0', rating: 'wrong' })
  await one.post('ratings', { runId, item: 'finding-0', rating: null })
  expect((await one.post('ratings', { runId, item: 'finding-1', rating: 'useful' })).status).toBe(404)
  expect((await one.post('ratings', { runId: 'none', item: 'advice', rating: 'useful' })).status).toBe(404)
  expect((await one.get(`ratings?runId=${runId}`)).value).toEqual({})
})

test('only tokens that the user has priced cost money', async () => {
  const { agent, one } = await start()
  await one.run(agent, {})
  const cost = async () => (await one.get('history/scorecard')).byPlugin[0]
  expect(await cost()).toMatchObject({ money: 0, unpriced: 1700 })

  const price = (prices) => one.post('history/prices', { currency: '¥', models: { 'scripted/main': prices } })
  expect((await price({ input: -1 })).status).toBe(400)
  await price({ input: 2, output: 10 })
  expect(await cost()).toMatchObject({ money: expect.closeTo(0.004, 9), unpriced: 500 })
  expect((await one.get('history')).entries[0].money).toBeCloseTo(0.004, 9)
})

test('exports mask secrets, and a spreadsheet takes their text as text', async () => {
  const { agent, one } = await start({ evalRow: async ({ id }, ratings) => ({ id, ratings }) })
  const key = `ghp_${'a1B2c3D4e'.repeat(4)}`
  const texts = ['=HYPERLINK("x")', '@sum', '1-2', '007', `中文, "quoted" ${key}`]
  const runs = []
  for (const text of texts) runs.push(await one.run(agent, findings(text)))
  await one.post('ratings', { runId: runs[0].id, item: 'finding-0', rating: 'wrong' })
  const exported = async (format) => (await one.get(`history/export?format=${format}`)).text

  const csv = await exported('csv')
  expect(csv).toMatch(/^\uFEFF"at","plugin"/)
  for (const cell of [`"'=HYPERLINK(""x"")"`, `"'@sum"`, `"'1-2"`, `"'007"`, '"中文, ""quoted"" [masked]"'])
    expect(csv).toContain(cell)
  const lines = (await exported('jsonl'))
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
  expect(lines.at(-1)).toMatchObject({ items: [{ text: texts[0], rating: 'wrong' }], tokens: 1700, money: null })
  expect(lines[0].items[0].text).not.toContain(key)
  expect(JSON.parse(await exported('eval'))).toEqual({ id: runs[0].id, ratings: { 'finding-0': 'wrong' } })
})

test('deleting leaves no text on disk, and what was spent still counts toward the caps', async () => {
  const { host, agent, one } = await start()
  const two = await mountPlugin(host, 'two')
  const first = await one.run(agent, findings('aardvark'))
  await one.run(agent, findings('buffalo'))
  await two.run(agent, findings('chinchilla'))
  const onDisk = () => {
    const files = globSync(join(host.home, 'storages', 'confer', '*'))
    return [
      ...new Set(files.flatMap((file) => readFileSync(file, 'latin1').match(/aardvark|buffalo|chinchilla/g) ?? [])),
    ].sort()
  }

  await two.post('history/delete', { runId: first.id })
  expect(onDisk()).toEqual(['buffalo', 'chinchilla'])
  expect((await two.get('history')).entries).toHaveLength(2)
  await two.post('history/delete-all')
  expect(onDisk()).toEqual([])
  expect((await two.get('history')).entries).toEqual([])
  expect(openLedger(host).prepare('SELECT count(*) AS calls, count(session_id) AS named FROM calls').get()).toEqual({
    calls: 3,
    named: 0,
  })
})

test('the runs of a session go when its log does, but not when all logs are out of reach', async () => {
  const { host, agent, one } = await start()
  const other = await host.createAgent()
  await host.prompt(other, 'Hello')
  await one.run(agent, findings('Of the deleted one'))
  const kept = await one.run(other, findings('Of the other'))

  const restarted = await host.restart()
  onTestFinished(() => restarted.dispose())
  openLedger(host).exec('UPDATE run_sessions SET at = 0')
  const forgotten = []
  const again = await mountPlugin(restarted, 'one', { forgetSession: async (id) => forgotten.push(id) })
  const [log] = globSync(join(host.home, 'sessions', '**', agent.id, '*'))
  rmSync(dirname(log), { recursive: true })
  await again.get('history/scorecard')
  rmSync(join(host.home, 'sessions'), { recursive: true })
  await again.get('history/scorecard')

  expect(forgotten).toEqual([agent.id])
  expect(again.runs.find({}).map(({ id }) => id)).toEqual([kept.id])
  expect((await again.get('history')).entries.map(({ runId }) => runId)).toEqual([kept.id])
})

/** After a restart, with a run whose session is closed and has settled. */
async function withClosedSession() {
  const { host, agent, one } = await start()
  const { id } = await one.run(agent, findings('Off by one'))
  const restarted = await host.restart()
  onTestFinished(() => restarted.dispose())
  openLedger(host).exec('UPDATE run_sessions SET at = 0')
  const again = await mountPlugin(restarted, 'one')
  const [log] = globSync(join(host.home, 'sessions', '**', agent.id, '*'))
  const listed = () => again.get('history/scorecard').then(({ byPlugin }) => byPlugin[0]?.runs ?? 0)
  return { restarted, again, id, log, listed, aside: join(host.home, 'aside') }
}

test.each([
  // A link to itself fails as a lack of permission does, and for root too.
  ['cannot be read', 2, (folder) => symlinkSync(folder, folder)],
  ['cannot be listed', 3, (folder) => symlinkSync(folder, folder)],
  ['is a link to a disk that is not there', 2, (folder) => symlinkSync(`${folder}-elsewhere`, folder)],
  ['is an empty mount point', 3, (folder) => mkdirSync(folder)],
])('no run goes while a folder of logs %s', async (_name, levels, replace) => {
  const { log, listed, aside } = await withClosedSession()
  const folder = resolve(log, '../'.repeat(levels))
  renameSync(folder, aside)
  replace(folder)
  expect(await listed()).toBe(1)
})

test('the runs of a session go when only the file of its log does', async () => {
  const { log, listed } = await withClosedSession()
  rmSync(log)
  expect(await listed()).toBe(0)
})

test('a deleted session leaves the history even if its plugin no longer has the run', async () => {
  const { again, log, listed } = await withClosedSession()
  await again.runs.store.write((database) => database.exec('DELETE FROM runs'))
  rmSync(dirname(log), { recursive: true })
  expect(await listed()).toBe(0)
})

test('a run whose text has expired says so, and its ratings are still exported', async () => {
  const { agent, one } = await start()
  const run = await one.run(agent, findings('Off by one'))
  await one.post('ratings', { runId: run.id, item: 'finding-0', rating: 'wrong' })
  one.runs.save({ ...run, report: {} })
  expect((await one.get('history')).entries[0]).not.toHaveProperty('details')
  expect(JSON.parse((await one.get('history/export?format=jsonl')).text)).toMatchObject({ useful: 0, wrong: 1 })
  expect((await one.get('history/export?format=csv')).text).toMatch(/,0,1\r\n$/)
})

test('a spreadsheet takes dates, sums of money and error values as text, and no cell is too long for it', async () => {
  const { agent, one } = await start()
  const texts = ['1e+5', '(5)', '€5', '¥1,200', 'March 5', '5-Jan-27', '3 PM', '2027年1月5日', '#N/A', 'TRUE ']
  for (const text of [...texts, 'Line 5 is wrong', `${'1 '.repeat(50_000)}in all`]) await one.run(agent, findings(text))
  const { text: csv } = await one.get('history/export?format=csv')
  expect(texts.filter((text) => !csv.includes(`"'${text}"`))).toEqual([])
  expect(csv).toContain('"Line 5 is wrong"')
  expect(Math.max(...csv.split('"').map(({ length }) => length))).toBeLessThanOrEqual(32_767)
})

test('an action rates a run that is not yet in the history', async () => {
  const { host, agent, one } = await start(null)
  const { id } = await one.run(agent, findings('Old'))
  await one.fiber.dispose()
  const upgraded = await mountPlugin(host, 'one')
  upgraded.history.rate(id, ['finding-0'], 'useful')
  expect((await upgraded.get(`ratings?runId=${id}`)).value).toEqual({ 'finding-0': 'useful' })
})

test('the wait of a resumed run is that of all its parts', async () => {
  const { agent, one } = await start()
  const part = (ms) => () => sleep(ms, { state: 'done' })
  const run = await one.runs.start(newRun(agent.session), part(200))
  await sleep(1000)
  await one.runs.start(run, part(0))
  const [{ medianMs }] = (await one.get('history/scorecard')).byPlugin
  expect(medianMs).toBeGreaterThan(150)
  expect(medianMs).toBeLessThan(1000)
})

test('a price that would make a cost infinite is refused', async () => {
  const { one } = await start()
  expect((await one.post('history/prices', { currency: '$', models: { 'a/b': { input: 1e308 } } })).status).toBe(400)
})

test("the run of a private session's subagent has no text either", async () => {
  const { host, agent, one } = await start()
  const meta = { cwd: host.workspace, origin: 'subagent', parentSession: agent.id }
  const child = await host.ctx.agents.create({ sessionId: 'child', meta, agentOptions: MAIN })
  await one.run(child.agent, findings('Zoltan is underpaid'))
  await child.dispose()
  await one.runtime.privacy.set(agent.id, 'chosen')
  for (const path of ['history', 'history/export?format=jsonl'])
    expect(JSON.stringify(await one.get(path))).not.toContain('Zoltan')
})

test('runs from before there was a history join it', async () => {
  const { host, agent, one } = await start(null)
  await one.run(agent, findings('Old'))
  await one.fiber.dispose()
  const upgraded = await mountPlugin(host, 'one')
  expect((await upgraded.get('history/scorecard')).byPlugin).toMatchObject([{ runs: 1, raised: 1, tokens: 1700 }])
  expect((await upgraded.get('history')).entries[0].workspace).toBe(host.workspace)
})

test('the run of a private session is listed and exported without its text', async () => {
  const { agent, one } = await start()
  const { id } = await one.run(agent, { subject: 'Salaries', ...findings('Zoltan is underpaid') })
  const paths = ['history', 'history/export?format=jsonl', 'history/export?format=csv']
  const shown = () => Promise.all(paths.map(async (path) => JSON.stringify(await one.get(path))))
  for (const text of await shown()) expect(text).toContain('Zoltan')

  await one.runtime.privacy.set(agent.id, 'chosen')
  for (const text of await shown()) expect(text).not.toMatch(/Zoltan|Salaries/)
  expect((await one.get('history')).entries).toMatchObject([{ runId: id }])
})

test('/confer says what is off, and passes to the next plugin when one unloads', async () => {
  const { host, agent, one } = await start()
  await mountPlugin(host, 'two', { whyIdle: () => switchedOff({ en: 'Two', zh: '二' }) })
  await one.run(agent, findings('Off by one'))
  await one.fiber.dispose()

  await expect.poll(async () => (await host.command(agent, '/confer')).kind).toBe('success')
  const { text } = await host.command(agent, '/confer')
  expect(text).toContain('one: 1 run, 1 raised (0 useful, 0 wrong), 0 not checked')
  expect(text).toContain('two: Switched off. Switch it on in Settings → Two')
  expect(text).not.toContain('$')
})

test('100,000 runs are paged without a gap, and scored while the host goes on', async () => {
  const { host, one } = await start()
  await one.get('history')
  openLedger(host).exec(`
    WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < 100000)
    INSERT INTO history SELECT 'run-' || n, 'one', 's', '/w', ${Date.now()} - n / 10, n, 'clear', 0, '{"a/b":[1,0,1]}', '{}', NULL FROM numbers`)
  const first = await one.get('history')
  const second = await one.get(`history?before=${first.next}`)
  expect(new Set([...first.entries, ...second.entries].map(({ runId }) => runId)).size).toBe(50)

  let turns = 0
  const timer = setInterval(() => turns++, 1)
  const { byPlugin } = await one.get('history/scorecard').finally(() => clearInterval(timer))
  expect(byPlugin).toMatchObject([{ runs: 100_000, tokens: 200_000, medianMs: 50_000.5 }])
  expect(turns).toBeGreaterThan(25)
})
