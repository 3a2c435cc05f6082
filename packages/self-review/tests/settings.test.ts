import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Config } from '../src/index.ts'
import { CORRECTED, DRAFT, EDIT, FIX, OK, replies } from './fixtures.ts'
import { mount, mountOn } from './mount.ts'

function storedBytes(host) {
  const folder = join(host.home, 'storages', 'confer')
  return readdirSync(folder)
    .map((file) => readFileSync(join(folder, file), 'latin1'))
    .join('')
}

test('the defaults', () => {
  expect(Config({})).toEqual({
    enabled: true,
    mode: 'hold',
    reviewModel: '',
    minChars: 120,
    maxChars: 30_000,
    digestChars: 4000,
    timeoutMs: 60_000,
    subagents: false,
    keepDraftsDays: 30,
    claims: 'mark',
    checkCommands: [],
    debug: false,
    debugFile: '',
  })
})

test.each([{ reviewModel: 'no-provider' }, { mode: 'watch' }, { timeoutMs: 0 }, { minChars: -1 }])(
  '%j is refused by name',
  (config) => expect(() => Config(config)).toThrow(Object.keys(config)[0]),
)

test('a range that no answer fits loads, with a warning until it is put right', async () => {
  const { get, post } = await mount(undefined, { minChars: 500, maxChars: 400 })
  expect((await get('settings')).warnings).toEqual([
    'The shortest answer to check (500) is above the longest (400), so no answer is checked.',
  ])
  expect((await post('settings', { path: ['maxChars'], value: 500 })).body.warnings).toEqual([])
})

test('such a range cannot be saved', async () => {
  const { get, post } = await mount()
  expect(await post('settings', { path: ['minChars'], value: 30_001 })).toMatchObject({ status: 400 })
  expect((await post('settings', { path: ['maxChars'], value: 119 })).body.error).toContain('(120) is above')
  expect((await get('settings')).config).toMatchObject({ minChars: 120, maxChars: 30_000 })
})

test.each([
  ['三笔订单分别是 18、50 和 64.5 元。合计是 122.5 元，不含运费。其中最后一笔订单的金额最大，约占一半。', 1],
  ['好的，已经改好了。', 0],
])('a Chinese answer is as long as what it says: %s', async (answer, count) => {
  const { ask, reviews } = await mount(replies(OK, answer))
  await ask()
  expect(reviews()).toHaveLength(count)
})

test('the command switches one session, against the setting if need be', async () => {
  const { host, agent, ask } = await mount(replies(FIX), { enabled: false })
  expect((await host.command(agent, '/self-review')).text).toBe('Self-review is off for this session.')
  expect((await host.command(agent, '/self-review maybe')).kind).toBe('error')
  expect((await host.command(agent, '/self-review ON')).text).toBe('Self-review is on for this session.')

  expect((await ask()).text).toBe(CORRECTED)
  expect((await host.prompt(await host.createAgent(), 'A sum')).text).toBe(DRAFT)
})

test('marks, originals and the switch outlast a restart', async () => {
  const before = await mount(replies(FIX), {}, { persistence: true })
  const turn = await before.ask()
  await before.host.command(before.agent, '/self-review off')
  const after = await mountOn(await before.host.restart(), {}, before.agent.session.id)

  expect(await after.markOf(turn)).toMatchObject({ state: 'corrected' })
  expect((await after.changesOf(turn)).draft).toBe(DRAFT)
  expect((await after.ask()).text).toBe(DRAFT)
})

test('an original goes when its days are up, and its mark stays', async () => {
  const { ask, markOf, changesOf } = await mount(replies(FIX), { keepDraftsDays: 2 })
  const turn = await ask()
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 86_400_000 })
  onTestFinished(() => vi.useRealTimers())
  expect((await changesOf(turn)).draft).toBe(DRAFT)

  vi.setSystemTime(Date.now() + 86_400_000)
  expect(await changesOf(turn)).toEqual({ ok: true })
  expect(await markOf(turn)).toMatchObject({ state: 'corrected' })
})

test('lowering the retention to 0 erases originals at once', async () => {
  const { host, ask, post, changesOf } = await mount(replies(FIX))
  const turn = await ask()
  expect(storedBytes(host)).toContain('122.50')
  await post('settings', { path: ['keepDraftsDays'], value: 0 })

  expect(await changesOf(turn)).toEqual({ ok: true })
  expect(storedBytes(host).includes('122.50')).toBe(false)
})

test('with a retention of 0 no text is written, and the original can be read while the host runs', async () => {
  const { host, ask, changesOf } = await mount(replies(FIX), { keepDraftsDays: 0 })
  expect((await changesOf(await ask())).draft).toBe(DRAFT)
  expect(storedBytes(host)).toContain('corrected')
  expect(storedBytes(host)).not.toContain('122.50')
})

test('the debug log has one line for each review', async () => {
  const { host, ask, post, fiber } = await mount(undefined, { debug: true })
  const file = join(host.home, 'debug.log')
  for (const variable of ['HOME', 'USERPROFILE']) vi.stubEnv(variable, host.home)
  onTestFinished(() => vi.unstubAllEnvs())
  await post('settings', { path: ['debugFile'], value: '~/debug.log' })
  for (const verdict of [OK, FIX, 'No idea']) {
    host.model.use(replies(verdict))
    await ask()
  }
  await fiber.dispose()

  const lines = readFileSync(file, 'utf8').trim().split('\n').map(JSON.parse)
  const common = { time: expect.any(String), ms: expect.any(Number), draftChars: DRAFT.length }
  expect(lines.toSorted((a, b) => a.verdict.localeCompare(b.verdict))).toEqual([
    { ...common, verdict: 'error', error: expect.stringContaining('unreadable') },
    { ...common, verdict: 'fix', issues: [EDIT.reason], correctedChars: CORRECTED.length },
    { ...common, verdict: 'ok' },
  ])
})
