import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { CORRECTED, DRAFT, EDIT, FIX, OK, replies } from './fixtures.ts'
import { mount } from './mount.ts'

test('a right answer comes out as written, marked checked', async () => {
  const { ask, markOf, changesOf } = await mount(replies(OK))
  const turn = await ask()

  expect(turn.text).toBe(DRAFT)
  expect(await markOf(turn)).toMatchObject({ state: 'checked', model: 'scripted/main' })
  expect(await changesOf(turn)).toEqual({ ok: true })
})

test('a replaced draft reaches neither the log nor the next request, and only its own route has it', async () => {
  const { host, agent, ask, marksOf, changesOf, ofSession, get } = await mount(replies(FIX))
  const turn = await ask()

  expect(turn.text).toBe(CORRECTED)
  expect(JSON.stringify(agent.session.events)).not.toContain('122.50')
  expect(await marksOf(turn)).toMatchObject([{ mark: { state: 'corrected' } }])
  expect(JSON.stringify(await marksOf(turn))).not.toContain('122.50')
  expect(await changesOf(turn)).toMatchObject({ draft: DRAFT, edits: [EDIT] })
  expect((await ofSession('live')).value).toEqual({ mayHold: true, undelivered: 0 })
  expect((await get('usage')).scores).toEqual({ 'answer-corrected': 1 })

  host.model.use(() => 'Fine.')
  await ask('Thanks')
  expect(host.model.requests[0].allText).toContain(CORRECTED)
  expect(host.model.requests[0].allText).not.toContain('122.50')
})

test("the review's tokens do not count toward the agent's context", async () => {
  const { ask, get } = await mount(replies({ text: OK, usage: { inputTokens: 90_000, outputTokens: 5 } }))
  const { events } = await ask()

  expect(events.find(({ type }) => type === 'assistant/message').data.usage.inputTokens).toBe(100)
  expect((await get('usage')).days.at(-1).own).toMatchObject({ calls: 1, tokens: 90_005 })
})

test('reasoning streams while text is held, and the state route says so without a token or any text', async () => {
  const verdict = Promise.withResolvers()
  const script = replies(() => verdict.promise, { reasoning: 'Add them up.', text: DRAFT })
  const { host, agent, ask, reviewStarted, streamed } = await mount(script)
  const state = (id, init) => fetch(`${host.url}/dsh-self-review/state?sessionId=${id}`, init)
  const turn = ask()
  await reviewStarted()

  expect(streamed('reasoning-delta')).toBe('Add them up.')
  expect(streamed('text-delta')).toBe('')
  const reviewing = { reviewing: true, startedAt: expect.any(Number), draftChars: DRAFT.length }
  expect(await (await state(agent.session.id)).json()).toEqual(reviewing)
  expect(await (await state('another')).json()).toEqual({ reviewing: false })
  const crossSite = await state(agent.session.id, { headers: { 'sec-fetch-site': 'cross-site' } })
  expect([crossSite.status, await crossSite.json()]).toEqual([403, { error: 'forbidden' }])
  expect((await fetch(`${host.url}/dsh-self-review/undelivered?sessionId=${agent.session.id}`)).status).toBe(401)

  verdict.resolve(OK)
  await turn
  expect(await (await state(agent.session.id)).json()).toEqual({ reviewing: false })
})

test('text is released as soon as a tool call starts', async () => {
  const { host, agent, ask, streamed, reviews, ofSession } = await mount(() => ({
    text: DRAFT,
    toolCalls: [{ name: 'read' }],
    hang: true,
  }))
  void ask()
  await expect.poll(() => streamed('text-delta')).toBe(DRAFT)
  await host.stop(agent)

  expect(reviews()).toEqual([])
  expect((await ofSession('undelivered')).drafts).toEqual([])
})

test('text is released as soon as it passes maxChars', async () => {
  const gate = Promise.withResolvers()
  const script = replies(FIX, { text: [DRAFT, ' More.'], gate: gate.promise })
  const { ask, streamed, markOf, reviews } = await mount(script, { minChars: 10, maxChars: 50 })
  const turn = ask()
  await expect.poll(() => streamed('text-delta')).toBe(DRAFT)
  gate.resolve()

  expect(await markOf(await turn)).toEqual({ state: 'unchecked', cause: 'long' })
  expect(reviews()).toEqual([])
})

test.each([
  ['short', { text: 'It is 122.50.' }],
  ['incomplete', { text: DRAFT, finish: 'max-tokens' }],
])('an answer that is %s is not reviewed, and says so', async (cause, answer) => {
  const { ask, markOf, reviews } = await mount(replies(FIX, answer))
  const turn = await ask()

  expect(turn.text).toBe(answer.text)
  expect(await markOf(turn)).toEqual({ state: 'unchecked', cause })
  expect(reviews()).toEqual([])
})

test('Show now ends the review and releases the draft', async () => {
  const { ask, post, markOf, reviewStarted, ofSession } = await mount(replies({ hang: true }))
  const turn = ask()
  const review = await reviewStarted()
  const holding = { draftChars: DRAFT.length, checkingSince: expect.any(Number) }
  expect((await ofSession('live')).value).toEqual({ mayHold: true, holding, undelivered: 0 })
  await post('show')

  expect((await turn).text).toBe(DRAFT)
  expect(await markOf(await turn)).toEqual({ state: 'unchecked', cause: 'shown-early' })
  expect(review.aborted).toBe(true)
  expect((await post('show')).body.released).toBe(false)
})

test('Show now works while the writer is silent in the middle of its draft', async () => {
  const gate = Promise.withResolvers()
  const script = replies(FIX, { text: [DRAFT, ' More.'], gate: gate.promise })
  const { ask, post, streamed, ofSession, reviews } = await mount(script)
  const turn = ask()
  await until('the hold', async () => (await ofSession('live')).value.holding)
  await post('show')
  await expect.poll(() => streamed('text-delta')).toBe(DRAFT)
  gate.resolve()

  expect((await turn).text).toBe(`${DRAFT} More.`)
  expect(reviews()).toEqual([])
})

test.each([
  ['the review', replies({ hang: true }), 2],
  ['the draft', replies(OK, { text: [DRAFT], hang: true }), 1],
])('Stop during %s ends every call, keeps the text, and the next Turn works', async (_when, script, calls) => {
  const { host, agent, ask, ofSession, post } = await mount(script)
  void ask()
  await until('the hold', async () => (await ofSession('live')).value.holding && host.model.requests.length === calls)
  await host.stop(agent)

  await expect.poll(() => host.model.requests.every(({ done }) => done)).toBe(true)
  expect((await ofSession('live')).value).toEqual({ mayHold: true, undelivered: 1 })

  host.model.use(replies(FIX))
  expect((await ask()).text).toBe(CORRECTED)
  expect((await ofSession('undelivered')).drafts).toEqual([{ at: expect.any(Number), text: DRAFT }])
  await post('discard')
  expect((await ofSession('undelivered')).drafts).toEqual([])
})

test('observing streams the draft, ends the Turn, and then shows what would have changed', async () => {
  const verdict = Promise.withResolvers()
  const script = replies(() => verdict.promise)
  const { ask, markOf, changesOf, ofSession } = await mount(script, { mode: 'observe' })
  const turn = await ask()

  expect(turn.text).toBe(DRAFT)
  expect(await markOf(turn)).toEqual({ state: 'pending' })
  expect((await ofSession('live')).value).toEqual({ mayHold: false, undelivered: 0 })
  verdict.resolve(FIX)
  await expect.poll(() => markOf(turn)).toMatchObject({ state: 'suggested' })
  expect(await changesOf(turn)).toMatchObject({ draft: DRAFT, edits: [EDIT] })
})

test('sessions that are checked at once each get their own verdict', async () => {
  const both = Promise.withResolvers()
  const { host, ask, markOf, reviews } = await mount(
    replies(({ userText }) => both.promise.then(() => (userText.includes('second session') ? OK : FIX))),
  )
  const turns = [ask(), host.prompt(await host.createAgent(), 'A sum for the second session')]
  await expect.poll(() => reviews().length).toBe(2)
  both.resolve()

  const marks = await Promise.all(turns.map(async (turn) => (await markOf(await turn)).state))
  expect(marks).toEqual(['corrected', 'checked'])
})
