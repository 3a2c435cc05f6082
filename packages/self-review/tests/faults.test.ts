import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { startServices } from '@dsh-confer/testkit'
import { expect, onTestFinished, test, vi } from 'vitest'
import * as plugin from '../src/index.ts'
import { CORRECTED, DRAFT, EDIT, fix, FIX, OK, replies } from './fixtures.ts'
import { mount, mountOn } from './mount.ts'

test.each([
  ['empty', { empty: true }],
  ['unreadable', 'Looks good to me!'],
  ['unreadable', { toolCalls: [{ name: 'read' }] }],
  ['truncated', { text: FIX, finish: 'max-tokens' }],
  ['cut', { text: FIX, cut: true }],
  ['auth', { error: { status: 401 } }],
])('a review that fails as %s releases the draft with that cause', async (cause, reply) => {
  const { ask, markOf, get } = await mount(replies(reply))
  const turn = await ask()

  expect(turn).toMatchObject({ text: DRAFT, end: { kind: 'completed' } })
  expect(await markOf(turn)).toEqual({
    state: 'unchecked',
    cause,
    detail: expect.any(String),
    detailZh: expect.stringMatching(/\p{Script=Han}/u),
  })
  expect((await get('usage')).scores).toEqual({ 'answer-unchecked': 1 })
})

test('a reviewModel that the host lacks is named', async () => {
  const { ask, markOf } = await mount(replies(FIX), { reviewModel: 'nowhere/some/model' })
  expect(await markOf(await ask())).toMatchObject({ cause: 'unavailable', detail: expect.stringContaining('nowhere') })
})

test('a route that answers only calls with a session id still reviews', async () => {
  const script = replies(({ sessionId }) => (sessionId ? FIX : { empty: true }))
  const { ask, reviews } = await mount(script, { reviewModel: 'second/other' })

  expect((await ask()).text).toBe(CORRECTED)
  expect(reviews()).toHaveLength(2)
})

test('a reviewer that spends its budget on reasoning is asked once more with less effort', async () => {
  const script = replies(({ effort }) => (effort === 'off' ? FIX : { reasoning: 'Hmm.', finish: 'max-tokens' }))
  const { ask, reviews } = await mount(script)

  expect((await ask()).text).toBe(CORRECTED)
  expect(reviews()).toHaveLength(2)
})

test('after three timeouts answers stream without waiting, until the pause is over', async () => {
  const { host, ask, markOf, streamed } = await mount(replies({ hang: true }), { timeoutMs: 20 })
  for (let count = 0; count < 3; count++) expect(await markOf(await ask())).toMatchObject({ cause: 'timeout' })

  const gate = Promise.withResolvers()
  host.model.use(replies(FIX, { text: [`Live: ${DRAFT}`, '.'], gate: gate.promise }))
  const turn = ask()
  await expect.poll(() => streamed('text-delta')).toContain('Live: ')
  gate.resolve()
  expect(await markOf(await turn)).toMatchObject({ cause: 'paused', detail: expect.stringContaining('3 times') })
  expect(host.model.requests).toHaveLength(1)

  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 5 * 60_000 })
  onTestFinished(() => vi.useRealTimers())
  host.model.use(replies({ hang: true }))
  expect(await markOf(await ask())).toMatchObject({ cause: 'timeout' })
  expect(await markOf(await ask())).toMatchObject({ cause: 'paused' })
})

test('three unreadable verdicts in a row pause the reviewer, and a refused fix breaks the row', async () => {
  const verdicts = ['Fine!', 'Fine!', fix({ ...EDIT, find: 'not there' }), 'Fine!', 'Fine!', 'Fine!']
  const { ask, markOf } = await mount(replies(() => verdicts.shift()))
  const causes = []
  for (let count = 0; count < 7; count++) causes.push((await markOf(await ask())).cause)

  expect(causes).toEqual(['unreadable', 'unreadable', undefined, 'unreadable', 'unreadable', 'unreadable', 'paused'])
})

test('switching it on ends a pause', async () => {
  const { host, agent, ask } = await mount(replies({ error: { status: 401 } }))
  for (let count = 0; count < 3; count++) await ask()
  host.model.use(replies(FIX))

  expect((await ask()).text).toBe(DRAFT)
  await host.command(agent, '/self-review on')
  expect((await ask()).text).toBe(CORRECTED)
})

test('at the token cap it steps aside and says so', async () => {
  const { ask, post, markOf, reviews } = await mount(replies(FIX))
  await post('usage', { perTurn: null, perDay: 0 })

  expect(await markOf(await ask())).toMatchObject({ cause: 'token-cap' })
  expect(reviews()).toEqual([])
})

test('reloading the plugin during a review releases the draft once, with its mark', async () => {
  const { host, fiber, ask, reviewStarted, markOf, ofSession, streamed } = await mount(replies({ hang: true }))
  const turn = ask()
  const review = await reviewStarted()
  await fiber.dispose()
  await host.ctx.plugin(plugin, {})

  expect(await turn).toMatchObject({ text: DRAFT, end: { kind: 'completed' } })
  expect(streamed('text-delta')).toBe(DRAFT)
  expect(review.aborted).toBe(true)
  expect(await markOf(await turn)).toMatchObject({ state: 'unchecked', cause: 'stopped' })
  expect((await ofSession('undelivered')).drafts).toEqual([])
})

test('a change of settings does not disturb the answer in flight', async () => {
  const verdict = Promise.withResolvers()
  const { ask, post, reviewStarted, markOf } = await mount(replies(() => verdict.promise))
  const turn = ask()
  await reviewStarted()
  await post('settings', { path: ['enabled'], value: false })
  verdict.resolve(FIX)

  expect((await turn).text).toBe(CORRECTED)
  expect(await markOf(await ask())).toBeUndefined()
})

test('with a damaged store, answers are still corrected and marked, and the file is left alone', async () => {
  const host = await startServices({ script: replies(FIX), web: true })
  const folder = join(host.home, 'storages', 'confer')
  const garbage = 'not a database '.repeat(100)
  mkdirSync(folder, { recursive: true })
  writeFileSync(join(folder, 'self-review.sqlite'), garbage)
  const { agent, ask, changesOf } = await mountOn(host)
  const turn = await ask()

  expect(turn.text).toBe(CORRECTED)
  expect((await changesOf(turn)).draft).toBe(DRAFT)
  expect((await host.command(agent, '/self-review off')).text).toContain('will not outlast a restart')
  expect((await ask()).text).toBe(DRAFT)
  expect(readFileSync(join(folder, 'self-review.sqlite'), 'utf8')).toBe(garbage)
})

test.each([
  ['without its id', 'live', 400],
  ['with an overlong id', `marks?messageId=${'x'.repeat(501)}`, 400],
  ['about an unknown answer', 'marks?messageId=unknown', 200],
])('a request %s is answered at once', async (_what, path, status) => {
  const { host } = await mount(replies(OK))
  expect((await host.routes('dsh-self-review').get(path)).status).toBe(status)
})

test('a debug log that cannot be written costs no answer', async () => {
  const { host, ask, post, markOf } = await mount(replies(OK), { debug: true })
  await post('settings', { path: ['debugFile'], value: host.home })
  expect(await markOf(await ask())).toMatchObject({ state: 'checked' })
})
