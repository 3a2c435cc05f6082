import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { DRAFT, EDIT, fix, OK, replies } from './fixtures.ts'
import { mount } from './mount.ts'

test.each([
  ['hold', fix({ ...EDIT, find: 'three' }), 'ambiguous'],
  ['live', JSON.stringify({ verdict: 'wrong', reason: EDIT.reason }), undefined],
])('in %s mode an objection is shown, and goes back to the agent only on request', async (mode, verdict, refusal) => {
  const { host, agent, ask, marksOf, get, post } = await mount(replies(verdict), { mode })
  const turn = await ask()
  expect(turn.text).toBe(DRAFT)
  await expect.poll(() => marksOf(turn)).toMatchObject([{ mark: { state: 'objected' }, reasons: [EDIT.reason] }])
  const [{ messageId, mark }] = await marksOf(turn)
  expect(mark.refusal).toBe(refusal)
  expect((await get('usage')).scores).toEqual({ 'answer-faulted': 1 })
  expect(host.model.requests).toHaveLength(2)

  host.model.use(replies(OK, 'It is 132.50.'))
  await post('send-back', { sessionId: agent.session.id, messageId, about: 'objection' })

  const request = await until('the agent to hear of it', () => host.model.requests[0])
  expect(request.userText).toContain(`<objection>\n${EDIT.reason}\n</objection>`)
})
