import { globSync } from 'node:fs'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { setTimeout as sleep } from 'node:timers/promises'
import { until, useBrowser, useHost } from '@dsh-confer/testkit/e2e'
import { beforeAll, expect, onTestFinished, test } from 'vitest'
import { advisorRow, PLUGINS, sideCallOf, soundReply } from '../../suite.ts'
import { FILES, PADDING, peerSession, REQUEST, useEverything } from './everything.ts'

const host = useHost({ plugins: PLUGINS, files: FILES })
const inBrowser = useBrowser(host)

beforeAll(() => host.rpc.updateSettings('dsh-advisor-group', advisorRow({ maxRounds: 1 }).config))

const answerWith = (primary) =>
  host.model.use((request) => (sideCallOf(request) ? soundReply(sideCallOf(request), request) : primary(request)))

test('with every database locked, a Turn uses all four plugins, and its runs are stored once the locks go', async () => {
  const target = await peerSession(host)
  async function useAll() {
    useEverything(host, target)
    const sessionId = await host.rpc.createSession()
    const startedAt = performance.now()
    expect((await host.rpc.prompt(sessionId, REQUEST)).text).toContain('They come to 132.')
    return { sessionId, ms: performance.now() - startedAt }
  }
  const free = await useAll()

  const folder = join(host.home, 'storages', 'confer')
  const names = globSync('*.sqlite', { cwd: folder }).filter((name) => name !== 'swarm-index.sqlite')
  const databases = new Map(names.map((name) => [name, new DatabaseSync(join(folder, name), { timeout: 5000 })]))
  onTestFinished(() => databases.forEach((database) => database.close()))
  for (const database of databases.values()) database.exec('BEGIN IMMEDIATE')
  const locked = await useAll()
  // Its dozens of writes would each take seconds if they waited.
  expect(locked.ms).toBeLessThan(3 * free.ms + 10_000)

  for (const database of databases.values()) database.exec('COMMIT')
  const select = (name, query) => databases.get(`${name}.sqlite`).prepare(query).all(locked.sessionId)
  const stored = () =>
    PLUGINS.flatMap((name) => select(name, `SELECT id FROM runs WHERE sessionId = ? AND state = 'done'`))
  await expect.poll(stored).toHaveLength(5)
  const charged = () => select('ledger', 'SELECT DISTINCT run_id AS id FROM calls WHERE session_id = ?')
  await expect.poll(charged).toHaveLength(4)
  expect(stored()).toEqual(expect.arrayContaining(charged()))
})

test('the findings of /deliberate reach the agent after a restart, once', async () => {
  answerWith(() => 'Done.')
  const sessionId = await host.rpc.createSession()
  await host.rpc.prompt(sessionId, REQUEST)
  await host.rpc.command(sessionId, '/deliberate')
  const { commandId } = (await host.rpc.history(sessionId)).findLast(({ type }) => type === 'command/run').data
  const delivery = async () =>
    (await host.routes('dsh-deliberation').get(`run?sessionId=${sessionId}&id=${commandId}`)).body.value?.delivery
  await expect.poll(delivery).toBe('queued')

  await host.start()
  expect(await delivery()).not.toBe('sent')
  for (const text of ['Fix it', 'Thanks']) await host.rpc.prompt(sessionId, text)
  await expect.poll(delivery).toBe('sent')
  const heard = host.model.requests.filter((request) => !sideCallOf(request)).slice(-2)
  expect(heard.map(({ allText }) => allText.split('<review>').length - 1)).toEqual([1, 1])
})

// The chat of DSH 0.1 stops at a repeated call id, with or without Confer.
test.runIf(host.line === '0.2')(
  'cards keep apart when every call is call_0, and a fork shows its cards and marks',
  inBrowser(async (app) => {
    const questions = ['Is the first contract valid?', 'Is the second contract valid?']
    const steps = questions.flatMap((question) => [
      { toolCalls: [{ id: 'call_0', name: 'ask_advisors', arguments: { question, confidence: 0.1 } }] },
      `So they say. ${PADDING}`,
    ])
    answerWith(() => steps.shift())
    const sessionId = await host.rpc.createSession()
    await host.rpc.prompt(sessionId, 'One')
    await host.rpc.updateSettings('tool-deliberation', { autoReview: { enabled: true, publish: 'observe-only' } })
    onTestFinished(() => host.rpc.resetSettings('tool-deliberation'))
    await host.rpc.prompt(sessionId, 'Two')
    const fork = await host.rpc.call('session/fork', { sessionId })

    await app.open(fork.sessionId)
    await app.see('observed only')
    await app.page
      .getByRole('button', { name: /^Checked/ })
      .first()
      .waitFor({ state: 'attached' })
    await expect.poll(() => app.page.getByRole('button', { name: '3 of 3 advisors' }).count()).toBe(2)
    await app.openRuns()
    for (const question of questions) await app.page.getByRole('group', { name: question }).last().waitFor()
    expect(app.errors).toEqual([])
  }),
)

test(
  'switched off, self-review asks only at the ends of a Turn',
  inBrowser(async (app) => {
    const answer = Promise.withResolvers()
    host.model.use(() => answer.promise)
    const sessionId = await app.open()
    await host.rpc.command(sessionId, '/self-review off')
    await app.send(REQUEST)
    await until('the Turn to start', () => host.model.requests.length)

    let requests = 0
    app.page.on('request', (request) => (requests += Number(request.url().includes('/dsh-self-review/'))))
    await sleep(3000)
    answer.resolve('Done.')
    expect(requests).toBeLessThanOrEqual(2)
  }),
)
