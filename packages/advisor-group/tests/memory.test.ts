import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { Runtime } from '@dsh-confer/core/plugin'
import { expect, onTestFinished, test, vi } from 'vitest'
import { advisor, call, QUESTION, solo, startGroup } from './group.ts'

const SYNTHESIS = '## Agreement\nAvoid it.\n## Dissent\nBob would allow one dose.'
const ASK = { question: QUESTION, context: 'An adult.', files: ['a.txt', 'b.txt'] }

/** A group that has been consulted once, and is now in a new session. */
async function afterOneConsultation(config = {}) {
  const advisors = [advisor('Ann'), advisor('Bob')]
  const group = await startGroup({ advisors, remember: true, discussion: { maxRounds: 1 }, ...config })
  group.write({ 'a.txt': 'first', 'b.txt': 'second' })
  group.script({ synthesis: SYNTHESIS })
  const first = { ...(await group.ask(ASK)), agent: group.agent }
  await group.newSession()
  return { group, first }
}

const history = async (group, query = '') => (await group.routes.get(`consultations?${query}`)).body

test('the same question gets the earlier advice, its age and its changed files, and costs nothing', async () => {
  const { group, first } = await afterOneConsultation({ quota: { maxPerDay: 1 } })
  group.write({ 'b.txt': 'edited' })
  vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3 * 3_600_000 + 1000 })
  onTestFinished(() => vi.useRealTimers())

  const again = await group.ask({ ...ASK, question: QUESTION.toLowerCase(), files: ['b.txt', './a.txt'] })

  expect(group.speakers).toEqual([])
  expect(again.meta).toEqual({ sessionId: first.id, remembered: true })
  expect(again.text).toMatch(/^Remembered: this question was asked 3 hours ago.+\nChanged since.+: b\.txt\.\n2 of 2/)
  expect(again.text).toContain(SYNTHESIS)
  expect((await group.card()).run).toMatchObject({
    remembered: true,
    dissenters: 1,
    precedent: { changed: ['b.txt'] },
  })

  await group.ask({ sessionId: again.id, followUp: 'And for a child?' })
  expect(group.sentTo('Ann')[0].userText).toMatch(/Bob says 1[^]+And for a child/)
})

test.each([
  ['a name', { question: 'Is warfarin safe with aspirin?' }],
  ['a not', { question: 'Is warfarin not safe with ibuprofen?' }],
  ['its context', { context: 'A child.' }],
  ['its files', { files: ['a.txt'] }],
  ['its lines', { files: ['a.txt:1', 'b.txt'] }],
  ['the advisors named', { advisorIds: ['ann'] }],
  ['the style named', { style: 'panel' }],
])('a question that differs in %s is asked, with a mention of the earlier one', async (_what, difference) => {
  const { group, first } = await afterOneConsultation()
  const { text, id } = await group.ask({ ...ASK, ...difference })
  expect(group.speakers).toContain('synthesis')
  expect(id).not.toBe(first.id)
  expect(text).toContain(`A consultation a moment ago (sessionId "${first.id}")`)
})

test('fresh, the setting and another workspace each ask again, and a failed consultation is not remembered', async () => {
  const { group } = await afterOneConsultation()
  const asksAnew = async (args) => !(await group.ask(args)).meta.remembered
  expect(await asksAnew({ ...ASK, fresh: true })).toBe(true)
  await group.set('remember', false)
  expect(await asksAnew(ASK)).toBe(true)
  await group.set('remember', true)
  expect(await asksAnew({ question: QUESTION })).toBe(true)

  await group.newSession({ cwd: group.services.home })
  group.script({ synthesis: [{ error: { status: 400 } }] })
  expect([await asksAnew({ question: QUESTION }), await asksAnew({ question: QUESTION })]).toEqual([true, true])
  expect(await asksAnew({ question: QUESTION })).toBe(false)
})

test('a repeated command calls no model at all, and its card can send the answer or ask afresh, once', async () => {
  const { group } = await afterOneConsultation()
  await group.command('/advisors Is one file enough?')
  group.script()

  const { text } = await group.command('/advisors is one file enough')
  expect(text).toMatch(/^Remembered[^]+synthesis says 1/)
  expect(group.model.requests).toEqual([])

  const { consultationId, handedOver } = (await group.card()).run
  expect(handedOver).toBeUndefined()
  await group.press('resume', consultationId)
  await expect.poll(() => group.posted).toHaveLength(2)
  await Promise.all([group.press('afresh', consultationId), group.press('afresh', consultationId)])
  await expect.poll(() => group.posted).toHaveLength(3)
  expect(group.speakers).toEqual(['Ann', 'Bob', 'synthesis'])
  expect((await group.settle()).run.remembered).toBeUndefined()
})

test('a reached token cap does not keep back what costs nothing', async () => {
  const { group } = await afterOneConsultation()
  await group.routes.post('usage', { perTurn: null, perDay: 1 })

  expect((await group.ask(ASK)).meta.remembered).toBe(true)
  expect((await group.ask({ ...ASK, fresh: true })).reason).toBe('token-cap')
})

test('a command means something else once the user has said more', async () => {
  const { group } = await afterOneConsultation()
  await group.command('/advisors Is that right?')
  await group.services.prompt(group.agent, 'Now another matter.')
  expect((await group.command('/advisors Is that right?')).text).toBe('Asked Ann, Bob.')
})

test('a session that is made private keeps its consultations to itself', async () => {
  const { group, first } = await afterOneConsultation()
  await new Runtime(group.services.ctx, 'swarm').privacy.set(first.agent.id, 'chosen')

  expect((await group.ask({ sessionId: first.id, followUp: 'Why?' })).reason).toBe('session-not-found')
  expect((await history(group)).consultations).toEqual([{ id: first.id, at: expect.any(Number) }])
  expect((await history(group, 'search=warfarin')).consultations).toEqual([])
  expect((await group.routes.get(`consultation?sessionId=${first.id}`)).status).toBe(404)
  const other = group.agent
  group.agent = first.agent
  expect((await group.ask(ASK)).meta.remembered).toBe(true)
  group.agent = other
  expect((await group.ask(ASK)).text).not.toMatch(/Avoid it|earlier-question/)
})

test('past consultations can be searched, paged and deleted, with their copies', async () => {
  const { group, first } = await afterOneConsultation()
  const second = await group.ask({ question: '华法林的剂量是 100% 安全吗？' })
  await group.ask({ sessionId: second.id, followUp: 'And for a child?' })
  await group.ask(ASK)
  const found = async (search) =>
    (await history(group, new URLSearchParams({ search }))).consultations.map(({ id }) => id)

  expect(await found('')).toEqual([second.id, first.id])
  expect(await Promise.all(['剂量', '%', 'CHILD'].map(found))).toEqual(Array(3).fill([second.id]))
  expect(await Promise.all(['avoid warfarin', 'b.txt'].map(found))).toEqual(Array(2).fill([first.id]))
  expect(await found("' OR 1=1 --")).toEqual([])
  expect(await history(group, 'limit=1')).toMatchObject({ more: true, consultations: [{ about: { followUps: 1 } }] })

  expect(await group.press('delete', first.id)).toMatchObject({ deleted: true })
  expect(await found('')).toEqual([second.id])
  expect((await group.card()).run).toBeUndefined()
  expect(JSON.stringify((await group.routes.get('shadow')).body)).not.toContain(QUESTION)
  expect((await group.ask(ASK)).meta.remembered).toBeUndefined()
})

test('the shared history lists advice for rating, and deleting there takes all that repeats it', async () => {
  const { group, first } = await afterOneConsultation()
  await group.ask({ sessionId: first.id, followUp: 'And for a child?' })
  await group.ask(ASK)
  const entries = async () => (await group.routes.get('history')).body.entries.toReversed()
  const [opening, followUp] = await entries()
  expect(opening).toMatchObject({ outcome: 'raised', details: { subject: QUESTION, items: [{ text: SYNTHESIS }] } })
  await group.routes.post('ratings', { runId: opening.runId, item: 'advice', rating: 'wrong' })

  await group.routes.post('history/delete', { runId: followUp.runId })
  expect(await entries()).toMatchObject([{ runId: opening.runId, ratings: { advice: 'wrong' } }])

  await group.ask({ question: 'What is for lunch?' })
  await group.routes.post('history/delete-all', {})
  expect(await entries()).toEqual([])
  expect((await group.routes.get('shadow')).body.samples).toEqual([])
})

test.each(['the first card', 'a remembered card'])(
  'advice that is rated wrong on %s is not given again',
  async (card) => {
    const { group, first } = await afterOneConsultation()
    await group.ask(ASK)
    const [copy, original] = (await group.routes.get('history')).body.entries
    const { runId } = card === 'the first card' ? original : copy
    const rate = (rating) => group.routes.post('ratings', { runId, item: 'advice', rating })

    await rate('useful')
    expect((await group.ask(ASK)).meta.remembered).toBe(true)
    await rate('wrong')
    const anew = await group.ask(ASK)

    expect(group.speakers).toEqual(['Ann', 'Bob', 'synthesis'])
    expect(anew.text).toContain(`(sessionId "${first.id}") gave advice that the user rated wrong.`)
    expect((await group.ask(ASK)).meta).toEqual({ sessionId: anew.id, remembered: true })
  },
)

test('files that an advisor read for itself count among those that have changed', async () => {
  const group = await startGroup({ ...solo(), remember: true })
  const files = { 'a.txt': 'first', 'b.txt': 'second', 'c.txt': 'third' }
  const reads = Object.keys(files).map((path) => ({ name: 'read', arguments: { file_path: path } }))
  group.services.fakeTool('read', 'some text')
  group.write(files)
  group.script({ Ann: [{ toolCalls: reads }, call('read', { file_path: './a.txt' }), 'Fine.'] })
  await group.ask()
  expect((await group.ask()).text).toContain('Its files have not changed.')

  group.write({ 'a.txt': 'edited' })
  rmSync(join(group.services.workspace, 'c.txt'))

  expect((await group.ask()).text).toMatch(/^Remembered.+\nChanged since.+: a\.txt, c\.txt\.\n/)
})
