import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { CORRECTED, DRAFT, EDIT, FIX, isReview, OK, replies } from './fixtures.ts'
import { mount, mountOn } from './mount.ts'

const LIVE = { mode: 'live' }
const NOTICE = `Change "${EDIT.find}" to "${EDIT.replace}": "${EDIT.reason}"`

const agentRequests = (host) => host.model.requests.filter((request) => !isReview(request))
const amended = (markOf, turn) => expect.poll(() => markOf(turn)).toMatchObject({ state: 'amended' })

test('the answer streams, the fix follows, and the agent is told once, with its next Step', async () => {
  const [written, verdict] = [Promise.withResolvers(), Promise.withResolvers()]
  const script = replies(() => verdict.promise, { text: DRAFT, gate: written.promise })
  const { host, ask, streamed, markOf, changesOf, get } = await mount(script, LIVE)

  const asked = ask()
  await until('the first words', () => streamed('text-delta').startsWith('The three orders'))
  written.resolve()
  const turn = await asked
  expect(turn.text).toBe(DRAFT)
  expect(await markOf(turn)).toEqual({ state: 'pending' })

  verdict.resolve(FIX)
  await amended(markOf, turn)
  expect((await changesOf(turn)).corrected).toBe(CORRECTED)
  expect((await get('usage')).scores).toEqual({ 'answer-faulted': 1 })
  expect(agentRequests(host)).toHaveLength(1)

  host.model.use(replies(OK, 'Noted.'))
  for (const text of ['And with tax?', 'Thanks.']) await ask(text)
  const [next, later] = agentRequests(host).map(({ userText }) => userText)
  expect(next.indexOf(NOTICE)).toBeGreaterThan(-1)
  expect(next.indexOf(NOTICE)).toBeLessThan(next.indexOf('And with tax?'))
  expect(later).not.toContain(NOTICE)
})

test('a Turn does not wait for the review before it, and gets its fix between two Steps', async () => {
  const verdict = Promise.withResolvers()
  const { host, ask, markOf, reviewStarted } = await mount(
    replies(() => verdict.promise),
    LIVE,
  )
  const first = await ask()
  await reviewStarted()
  host.fakeTool('read', async () => {
    verdict.resolve(FIX)
    await amended(markOf, first)
    return 'text'
  })
  host.model.use(({ toolResults }) => (toolResults.length > 0 ? 'Done.' : { toolCalls: [{ name: 'read' }] }))

  await ask('Go on.')

  expect(agentRequests(host).map(({ userText }) => userText.includes(NOTICE))).toEqual([false, true])
})

test('a fix that the agent has not heard of outlasts a restart and a change of mode', async () => {
  const before = await mount(replies(FIX), LIVE, { persistence: true })
  await amended(before.markOf, await before.ask())

  const { host, ask } = await mountOn(await before.host.restart(), {}, before.agent.session.id)
  host.model.use(replies(OK, 'Noted.'))
  await ask('And with tax?')

  expect(agentRequests(host)[0].userText).toContain(NOTICE)
})
