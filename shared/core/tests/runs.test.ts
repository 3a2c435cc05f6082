import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { startServices, until } from '@dsh-confer/testkit'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { callModel } from '../src/calls/index.ts'
import { injectedMessage } from '../src/host/index.ts'
import { Runtime } from '../src/plugin/index.ts'
import { chargeOf, CREATE_RUNS, newRun, Outbox, Runs, runsOfCard } from '../src/runs/index.ts'

const LAYOUT = {
  migrations: [CREATE_RUNS],
  retention: { days: 1, count: 3 },
  closeUnfinished: (run) => void (run.closed = true),
}

const done = (fields) => async () => ({ state: 'done', ...fields })
const untilStopped = (signal) => once(signal, 'abort').then(() => ({ state: 'stopped' }))

/** Posts as a command does: with the next message. */
function post(agent, due) {
  for (const { id } of due) {
    const notice = { plugin: 'sample', form: 'notice', summary: 'Result', text: 'The result', data: { id } }
    agent.inject(injectedMessage(agent.session.header, notice))
  }
}

async function mountOn(host, layout = {}) {
  onTestFinished(() => host.dispose())
  let parts
  const fiber = await host.ctx.plugin({
    inject: ['llm'],
    apply(ctx) {
      const runtime = new Runtime(ctx, 'sample')
      const runs = new Runs(runtime, { ...LAYOUT, ...layout })
      parts = { runtime, runs, outbox: new Outbox(runtime, runs, { post, runIdsOf: ({ id }) => id }) }
    },
  })
  const open = (name = 'sample') => {
    const database = new DatabaseSync(join(host.home, 'storages', 'confer', `${name}.sqlite`))
    onTestFinished(() => database.close())
    return database
  }
  return { ...parts, host, fiber, open }
}

async function mount(layout) {
  const mounted = await mountOn(await startServices({ script: () => 'Fine.', persistence: true }), layout)
  const agent = await mounted.host.createAgent()
  await mounted.host.prompt(agent, 'Hello')
  return { ...mounted, agent, make: (callId, session = agent.session) => newRun(session, callId) }
}

describe('the life of a run', () => {
  test('ends as its work says, as failed if that throws, and as stopped or interrupted by who ends it', async () => {
    const { runs, make, fiber, open } = await mount()
    await runs.start(make(), done({ answer: 42 }))
    await runs.start(make(), () => Promise.reject(new Error('Boom')))
    const [stopped, unloaded] = [make(), make()]
    for (const run of [stopped, unloaded]) void runs.start(run, untilStopped)
    expect([await runs.stop(stopped.id), await runs.stop(stopped.id)]).toEqual(['stopped', 'ended'])
    await fiber.dispose()

    expect(open().prepare(`SELECT state, body FROM runs ORDER BY rowid`).all()).toEqual([
      { state: 'done', body: '{"answer":42,"closed":true}' },
      {
        state: 'failed',
        body: '{"failure":{"cause":"error","message":"Boom","zh":"出现错误。（Boom）"},"closed":true}',
      },
      { state: 'stopped', body: '{"closed":true}' },
      { state: 'interrupted', body: '{"closed":true}' },
    ])
  })

  test('is seen running from a second process, and keeps what it had saved after kill -9', async () => {
    const { runs, host } = await mount()
    const script = `
      import { Context } from '@deepseek-ai/cordis'
      import { Runtime } from './src/plugin/index.ts'
      import { CREATE_RUNS, Runs } from './src/runs/index.ts'
      const ctx = new Context()
      ctx.provide('dshHomePath', (...segments) => [process.argv[1], ...segments].join('/'))
      const runs = new Runs(new Runtime(ctx, 'sample'), { migrations: [CREATE_RUNS], retention: { count: 9 } })
      const run = { id: 'far', sessionId: 's', turn: 1, calls: [], startedAt: Date.now() }
      runs.start(run, () => new Promise(() => runs.save(Object.assign(run, { found: 2 }))))`
    const child = spawn(process.execPath, ['--input-type=module', '-e', script, host.home], { stdio: 'inherit' })
    onTestFinished(() => child.kill())
    const far = await until('the other process to save', () => runs.find({ found: 2 })[0])
    expect(far.state).toBe('running')
    expect([await runs.stop('far'), await runs.claim(far, { sessionId: 's' })]).toEqual(['elsewhere', false])

    child.kill('SIGKILL')
    await once(child, 'exit')
    expect(runs.get('far')).toMatchObject({ state: 'interrupted', found: 2, closed: true })
    expect(await Promise.all([runs.claim(far, { sessionId: 's' }), runs.claim(far, { sessionId: 's' })])).toEqual([
      true,
      false,
    ])
  }, 30_000)

  test('stops, and writes no more, once another process has taken it over', async () => {
    const { runs, make, open } = await mount()
    const run = make()
    const ended = runs.start(run, untilStopped)
    open().exec(`UPDATE runs SET pid = ${process.ppid}`)
    runs.save(run)
    expect((await ended).state).toBe('stopped')
    expect(runs.get(run.id).state).toBe('running')
  })

  test('is whole in memory under a lock, and on disk after it', async () => {
    const { runs, make, open } = await mount()
    runs.find({})
    const other = open()
    other.exec('BEGIN IMMEDIATE')
    const { id } = await runs.start(make(), done({ answer: 1 }))
    expect(runs.get(id)).toMatchObject({ state: 'done', answer: 1 })
    other.exec('COMMIT')
    await expect.poll(() => other.prepare('SELECT state FROM runs').all()).toEqual([{ state: 'done' }])
  })

  test('keeps in memory alone what may not be stored', async () => {
    const { runs, make, open } = await mount({ forDisk: (run) => ({ ...run, secret: undefined }) })
    const { id } = await runs.start(make(), done({ secret: 'planted' }))
    expect(runs.get(id).secret).toBe('planted')
    expect(open().prepare('SELECT body FROM runs').get().body).not.toContain('planted')
  })

  test('expires by number and by age', async () => {
    const { runs, make } = await mount()
    vi.useFakeTimers({ toFake: ['Date'] })
    onTestFinished(() => vi.useRealTimers())
    const after = (hours) => {
      vi.setSystemTime(Date.now() + hours * 3_600_000)
      return runs.find({}).map(({ n }) => n)
    }
    for (const n of [1, 2, 3, 4]) await runs.start(make(), done({ n })).then(() => after(0.1))
    expect([after(1), after(24)]).toEqual([[2, 3, 4], []])
  })

  test('is named by its side calls in the ledger', async () => {
    const { runtime, agent, make, open } = await mount()
    const run = make()
    const route = { provider: 'scripted', model: 'main' }
    await callModel(runtime, {
      purpose: 'p',
      route,
      prompt: '?',
      timeoutMs: 5000,
      chargeTo: chargeOf(agent.session, run),
    })
    expect(open('ledger').prepare('SELECT run_id FROM calls').all()).toEqual([{ run_id: run.id }])
  })
})

test('a card finds its own run when every call is call_0, and so does a fork, up to where it left', async () => {
  const { runs, make, host, agent } = await mount({ retention: { count: 9 } })
  vi.useFakeTimers({ toFake: ['Date'] })
  onTestFinished(() => vi.useRealTimers())
  const start = Date.now()
  const callAt = (time, n, session) => {
    vi.setSystemTime(start + time)
    return runs.start(make('call_0', session), done({ n }))
  }
  await callAt(100, 1)
  await callAt(200, 2)
  const fork = host.ctx.sessions.fork(agent.session)
  await callAt(300, 3)
  await callAt(400, 4, fork)

  const shown = async ({ id }, since, until = Infinity) => {
    const card = { sessionId: id, callId: 'call_0', since: since && start + since, until: start + until }
    return (await runsOfCard(host.ctx, runs, card)).map(({ n }) => n)
  }
  expect(await Promise.all([90, 190, 290, undefined].map((since) => shown(agent, since)))).toEqual([[1], [2], [3], [3]])
  expect(await Promise.all([90, 190, 290].map((since) => shown(fork, since)))).toEqual([[1], [2], [4]])
  expect(await shown(agent, 150, 160)).toEqual([])
})

describe('a result that is due', () => {
  const received = ({ session }) =>
    session.events.filter(({ type, data }) => type === 'user/message' && data.content[0].text === 'The result')

  test('is posted once, and counts as delivered only when the log has it', async () => {
    const { runs, outbox, make, host, agent } = await mount()
    const run = await runs.start(make(), done({ delivery: 'due' }))
    expect(outbox.isUndelivered(run)).toBe(true)
    await Promise.all([outbox.send(agent.id), outbox.send(agent.id)])
    expect([runs.get(run.id).delivery, outbox.isUndelivered(run)]).toEqual(['due', false])

    await host.prompt(agent, 'Next')
    await expect.poll(() => runs.get(run.id).delivery).toBe('delivered')
    expect(received(agent)).toHaveLength(1)
  })

  test.each([
    ['was still queued at the shutdown', false],
    ['was logged just before a crash', true],
  ])('arrives once if it %s', async (_when, wasLogged) => {
    const { runs, outbox, make, host, agent } = await mount()
    const { id } = await runs.start(make(), done({ delivery: 'due' }))
    await outbox.send(agent.id)
    if (wasLogged) await host.prompt(agent, 'Next')

    const after = await mountOn(await host.restart())
    after.open().exec(`UPDATE runs SET delivery = 'due'`)
    const resumed = await after.host.resumeAgent(agent.id)
    await until('the catching up', () => !after.outbox.isUndelivered(after.runs.get(id)))
    await after.host.prompt(resumed, 'And now?')
    await expect.poll(() => after.runs.get(id).delivery).toBe('delivered')
    expect(received(resumed)).toHaveLength(1)
  })
})
