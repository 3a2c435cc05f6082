import { injectedMessage } from '@dsh-confer/core/host'
import { expect, test } from 'vitest'
import { DRAFT, fix, FIX, isReview, OK, QUESTION, replies } from './fixtures.ts'
import { mount } from './mount.ts'

async function reviewed(script, config) {
  const mounted = await mount(script, config)
  const { ask, marksOf, get, post, host, agent } = mounted
  const turn = await ask()
  await expect.poll(async () => (await marksOf(turn)).at(-1)?.mark.state).not.toBe('pending')
  const [{ runId, messageId }] = await marksOf(turn)
  return {
    ...mounted,
    turn,
    rate: (rating) => post('ratings', { runId, item: 'finding-0', rating }),
    ratings: async () => (await get(`ratings?runId=${runId}`)).value,
    press: (path, body) => post(path, { sessionId: agent.id, messageId, ...body }),
    evalRow: async () => JSON.parse((await get('history/export?format=eval')).text),
    heard: () => host.model.requests.findLast((request) => !isReview(request)).allText,
  }
}

test('an undone correction counts as wrong, and the agent is told once', async () => {
  const { press, ratings, marksOf, turn, ask, heard } = await reviewed(replies(FIX))
  await press('undo')
  await press('undo')
  expect(await marksOf(turn)).toMatchObject([{ undone: true }])
  expect(await ratings()).toEqual({ 'finding-0': 'wrong' })

  await ask('Go on')
  await ask('And on')
  expect(heard().match(/"come to 132.50" is "come to 122.50" again/g)).toHaveLength(1)
})

test('a live correction that is undone before the agent hears of it is never mentioned', async () => {
  const { press, ask, heard } = await reviewed(replies(FIX), { mode: 'live' })
  await press('undo')
  await ask('Go on')
  expect(heard()).not.toContain('132.50')
})

test('an answer with no correction has nothing to undo', async () => {
  const { press } = await reviewed(replies(OK))
  expect(await press('undo')).toMatchObject({ status: 404 })
})

test('Send back counts as useful', async () => {
  const { press, ratings } = await reviewed(
    replies(fix({ find: 'not there', replace: 'x', reason: 'The sum is off.' })),
  )
  await press('send-back', { about: 'objection' })
  expect(await ratings()).toEqual({ 'finding-0': 'useful' })
})

test('an answer too short to review is not in the history', async () => {
  const { get } = await reviewed(replies(OK, 'Yes.'))
  expect((await get('history/scorecard')).byPlugin).toEqual([])
})

test('a rated correction exports as a case whose label follows the rating', async () => {
  const { rate, evalRow } = await reviewed(replies(FIX))
  await rate('useful')
  const row = { question: QUESTION, draft: DRAFT, evidence: [] }
  expect(await evalRow()).toMatchObject({ ...row, correct: false, answer: '132.50', wrong: '122.50' })
  await rate('wrong')
  expect(await evalRow()).toMatchObject({ ...row, correct: true, answer: '122.50', wrong: '132.50' })
})

test('a wrong word that is right elsewhere in the answer is exported with its neighbours', async () => {
  const edit = { find: 'the last of the three', replace: 'the last of the four', reason: 'There is a fourth.' }
  const { rate, evalRow } = await reviewed(replies(fix(edit)))
  await rate('useful')
  expect(await evalRow()).toMatchObject({ answer: 'the four is', wrong: 'the three is' })
})

/** As `npm run eval` grades a text. */
const passes = ({ answer, wrong }, text) => text.includes(answer) && !text.includes(wrong)
const PADDING = 'That is all that the three orders of this month come to, before any shipping is added to them.'

test('an exported case fails a reviewer that puts in another mistake', async () => {
  const draft = `We have 3 shops and 4 vans. ${PADDING}`
  const { rate, evalRow } = await reviewed(replies(fix({ find: '4 vans', replace: '3 vans', reason: 'Three.' }), draft))
  await rate('useful')
  const row = await evalRow()
  expect(['3 vans', '4 vans', '5 vans'].map((vans) => passes(row, draft.replace('4 vans', vans)))).toEqual([
    true,
    false,
    false,
  ])
})

test('an exported case passes the whole correction, of which one edit was rated', async () => {
  const edits = [
    { find: 'Ann has 7', replace: 'Ann has 8', reason: 'Ann has more.' },
    { find: 'Bob has 9', replace: 'Bob has 7', reason: 'Bob has fewer.' },
  ]
  const { rate, evalRow, turn } = await reviewed(replies(fix(...edits), `Ann has 7 vans. Bob has 9 vans. ${PADDING}`))
  await rate('useful')
  const row = await evalRow()
  expect([passes(row, turn.text), passes(row, row.draft)]).toEqual([true, false])
})

test('an exported case has no part of a secret that stands beside the mistake', async () => {
  const key = `ghp_${'a1B2c3D4e'.repeat(4)}`
  const draft = `Use password=Tr0ub4dor3xyz9 not here, and not ${key} either. ${PADDING}`
  const { rate, evalRow } = await reviewed(replies(fix({ find: 'not here', replace: 'here', reason: 'Here.' }), draft))
  await rate('useful')
  const row = await evalRow()
  expect(row.draft).toContain(row.wrong)
  expect(JSON.stringify(row)).not.toContain('Tr0ub4dor')
})

test("the answer to another session's question is not exported, since that session may be private", async () => {
  const { agent, get, post } = await mount(replies(FIX))
  agent.followup(
    injectedMessage(agent.session.header, { plugin: 'swarm', form: 'relay', request: QUESTION, text: QUESTION }),
  )
  await agent.whenIdle()
  await expect.poll(async () => (await get('history')).entries).toHaveLength(1)
  const [{ runId }] = (await get('history')).entries
  await post('ratings', { runId, item: 'finding-0', rating: 'useful' })
  expect((await get('history/export?format=eval')).text).toBe('')
})

test('a request without words is not exported, since the evaluation would refuse the whole file', async () => {
  const { ask, get, post } = await mount(replies(FIX))
  await ask('')
  await expect.poll(async () => (await get('history')).entries).toHaveLength(1)
  const [{ runId }] = (await get('history')).entries
  await post('ratings', { runId, item: 'finding-0', rating: 'useful' })
  expect((await get('history/export?format=eval')).text).toBe('')
})
