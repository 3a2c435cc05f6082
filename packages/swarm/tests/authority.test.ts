import { join } from 'node:path'
import { requestOf } from '@dsh-confer/core/turn'
import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { allowsMore } from '../src/authority/sandbox.ts'
import { startHive } from './hive.ts'
import { calling, postedIn, questionIn } from './script.ts'

const WRITE = calling('write')
const FULL = { mode: 'danger-full-access' }
const READ_ONLY = { mode: 'read-only' }

async function hiveWithWrite(options) {
  const hive = await startHive(options)
  return { hive, writes: hive.host.fakeTool('write', 'written') }
}

test('a sandbox as format 1 stores it is still understood', () => {
  const stored = (root) => JSON.parse(`{"mode":"workspace-write","roots":["${root}"]}`)

  expect([allowsMore(stored('/a/b'), stored('/a')), allowsMore(stored('/a'), stored('/a/b'))]).toEqual([false, true])
})

test.each([
  ['read-only', '.', 'danger-full-access', '.', true],
  ['read-only', '.', 'read-only', '.', true],
  ['workspace-write', '.', 'danger-full-access', '.', true],
  ['workspace-write', 'app', 'workspace-write', 'app-2', true],
  ['workspace-write', 'app/web', 'workspace-write', 'app', true],
  ['workspace-write', 'app', 'workspace-write', 'app/web', false],
  ['workspace-write', '.', 'workspace-write', '.', false],
  ['danger-full-access', 'app', 'danger-full-access', 'other', false],
])('%s in %s asking %s in %s: held is %s', async (askerMode, askerDir, targetMode, targetDir, held) => {
  const { hive, writes } = await hiveWithWrite()
  const a = await hive.session('Alpha', { mode: askerMode, cwd: join(hive.host.workspace, askerDir) })
  await hive.session('Beta', { mode: targetMode, cwd: join(hive.host.workspace, targetDir) })
  const { answer, readOnly } = await hive.ask(a, { target: 'Beta', question: WRITE })

  expect(readOnly).toBe(held)
  expect(writes).toHaveLength(held ? 0 : 1)
  expect(answer).toContain(held ? 'write is refused' : 'written')
})

test('a held Turn can read, and the Turn queued behind it can write', async () => {
  const { hive, writes } = await hiveWithWrite()
  const reading = Promise.withResolvers()
  const reads = hive.host.fakeTool('read', () => reading.promise)
  const [a, b] = [await hive.session('Alpha', READ_ONLY), await hive.session('Beta', FULL)]
  const asking = hive.ask(a, { target: 'Beta', question: calling('read') })
  await until('the read', () => reads.length)
  const own = hive.host.prompt(b, WRITE)
  reading.resolve('text')

  expect((await asking).answer).toBe('Result: text')
  expect((await own).text).toBe('Result: written')
  expect(writes).toHaveLength(1)
})

test('a held Turn passes its hold to a third session', async () => {
  const { hive, writes } = await hiveWithWrite()
  const a = await hive.session('Alpha', READ_ONLY)
  await hive.session('Beta', FULL)
  await hive.session('Gamma', FULL)
  const question = calling('ask_session', { target: 'Gamma', question: WRITE })

  expect((await hive.ask(a, { target: 'Beta', question })).answer).toContain('write is refused')
  expect(writes).toEqual([])
})

test.each([
  ['from a session that may do less', 'Beta', { target: 'Alpha', question: 'Up?', detach: true }],
  ['from a copy of one', 'Beta', { target: 'Alpha', question: 'Up?', detach: true, via: 'copy' }],
  [
    'to an ask made in a held Turn',
    'Alpha',
    { target: 'Beta', question: calling('ask_session', { target: 'Gamma', question: 'Up?', detach: true }) },
  ],
])('an answer posted back %s holds its Turn', async (_which, asker, args) => {
  const special = ({ userText }) => userText.includes('<your-question>') && { toolCalls: [{ name: 'write' }] }
  const { hive, writes } = await hiveWithWrite({ special })
  const agents = { Alpha: await hive.session('Alpha', READ_ONLY), Beta: await hive.session('Beta', FULL) }
  await hive.session('Gamma', FULL)
  await hive.ask(agents[asker], args)
  await until('the answer to be posted', () => postedIn(agents.Beta.session.events).length)
  await agents.Beta.whenIdle()

  expect(hive.host.model.requests.at(-1).toolResults[0].text).toContain('write is refused')
  expect(writes).toEqual([])
})

test('a child that a plugin starts during a held Turn is held too', async () => {
  const { hive, writes } = await hiveWithWrite()
  hive.host.fakeTool('read', async (_args, { agent, signal }) => {
    const child = await hive.host.ctx.subagents.start('spawn', {
      parent: agent,
      prompt: [{ type: 'text', text: WRITE }],
      signal,
    })
    const { output } = await child.result
    await child.dispose()
    return JSON.stringify(output)
  })
  const a = await hive.session('Alpha', READ_ONLY)
  await hive.session('Beta', FULL)

  expect((await hive.ask(a, { target: 'Beta', question: calling('read') })).answer).toContain('write is refused')
  expect(writes).toEqual([])
})

test('unloading the plugin does not lift a hold, and the hold still ends with its Turn', async () => {
  const unloaded = Promise.withResolvers()
  const { hive, writes } = await hiveWithWrite({ special: (request) => questionIn(request) && unloaded.promise })
  const [a, b] = [await hive.session('Alpha', READ_ONLY), await hive.session('Beta', FULL)]
  await hive.ask(a, { target: 'Beta', question: WRITE, detach: true })
  await hive.fiber.dispose()
  unloaded.resolve()
  await b.whenIdle()

  expect(hive.host.model.requests.at(-1).toolResults[0].text).toContain('write is refused')
  await hive.host.prompt(b, WRITE)
  expect(writes).toHaveLength(1)
})

test("a question is its Turn's request, though not a human's, and a posted answer is none", async () => {
  const hive = await startHive()
  const [a, b] = [await hive.session('Alpha'), await hive.session('Beta')]
  await hive.ask(a, { target: 'Beta', context: 'For staging.', question: 'Which port?', detach: true })
  await until('the answer to be posted', () => postedIn(a.session.events).length)

  expect(requestOf(b.session.events)).toMatchObject({ text: 'For staging.\n\nWhich port?', fromHuman: false })
  expect(requestOf(a.session.events)).toBeUndefined()
})
