import { expect, test } from 'vitest'
import { advisor, QUESTION, startGroup } from './group.ts'

const FOUR = ['Ann', 'Bob', 'Cy', 'Dee'].map((name) => advisor(name))
const RANKED = { discussion: { style: 'panel', blindRanking: true } }
const BROKEN = { error: { status: 400, message: 'Broken' } }
const WRONG_KEY = { error: { status: 401, message: 'Wrong key' } }
const isBallot = ({ userText }) => userText.includes('Rank these answers')

/** Answers with its own score, and ranks the others by theirs. */
const scoring = (name, score) => (request) => {
  if (!isBallot(request)) return `Score ${score}, says ${name}.`
  const answers = [...request.userText.matchAll(/label="(\w)">\nScore (\d)/g)].toSorted((a, b) => b[2] - a[2])
  return `RANKING: ${answers.map(([, label]) => label).join(' > ')}`
}
const SCORES = { Ann: scoring('Ann', 1), Bob: scoring('Bob', 3), Cy: scoring('Cy', 2) }

test('a blind ranking replaces round 2: all rank at once, without names or their own answer, and code counts', async () => {
  const group = await startGroup(RANKED)
  const allAsked = Promise.withResolvers()
  const together = (script) => async (request) => {
    if (group.model.requests.filter(isBallot).length === 3) allAsked.resolve()
    if (isBallot(request)) await allAsked.promise
    return script(request)
  }
  group.script(Object.fromEntries(Object.entries(SCORES).map(([name, script]) => [name, together(script)])))

  const { text } = await group.ask()

  expect(group.speakers.toSorted().join(' ')).toBe('Ann Ann Bob Bob Cy Cy synthesis')
  const { userText } = group.sentTo('Ann')[1]
  expect(userText.match(/Score \d/g).toSorted()).toEqual(['Score 2', 'Score 3'])
  expect(userText).not.toMatch(/Ann|Bob|Cy/)
  const counted = 'from 3 of 3 ballots: 1. Bob (mean rank 1), 2. Cy (mean rank 1.5), 3. Ann (mean rank 2).'
  for (const told of [text, group.sentTo('synthesis')[0].userText]) expect(told).toContain(counted)
})

test('a ballot that cannot be read is named and not counted, and a third round follows as usual', async () => {
  const group = await startGroup({ discussion: { ...RANKED.discussion, maxRounds: 3 } })
  group.script({ ...SCORES, Cy: 'Score 2. I like them all.' })
  const { text } = await group.ask()
  expect(text).toMatch(/^3 of 3[^]+Cy gave no ranking \(unreadable\)[^]+from 2 of 3 ballots/)
  expect(group.speakers.slice(6).toSorted().join(' ')).toBe('Ann Bob Cy deepen synthesis')
})

test('with too few answers to rank, round 2 is a discussion, and a relay never ranks', async () => {
  const group = await startGroup(RANKED)
  group.script({ Cy: WRONG_KEY })
  expect((await group.ask()).text).toContain('There was no blind ranking')
  await group.ask({ question: QUESTION, style: 'relay' })
  expect(group.model.requests.filter(isBallot)).toEqual([])
})

test('advisors who are not seated are named with the reason, and those who are named are all seated or none is', async () => {
  const group = await startGroup({ advisors: [advisor('Eve', { model: '' }), ...FOUR], discussion: { maxRounds: 1 } })
  const named = (...advisorIds) => group.ask({ question: QUESTION, advisorIds })

  expect((await group.ask()).text).toContain(
    'Eve was not asked: it has no model.\nDee was not asked: the limit is 3 advisors per consultation.',
  )
  expect((await named('dee', 'Ann')).text).toMatch(/^2 of 2 advisors answered \(Ann, Dee\).+\n\n/)
  group.script()
  expect((await named('ann', 'bob', 'cy', 'dee')).reason).toBe('too-many-advisors')
  expect((await named('ann', 'eve')).reason).toBe('advisor-model-missing')
  expect(group.speakers).toEqual([])
})

test('a follow-up also names who is not seated', async () => {
  const group = await startGroup({ advisors: FOUR, discussion: { maxRounds: 1 } })
  const { id: sessionId } = await group.ask()
  expect((await group.ask({ sessionId, followUp: 'Why?' })).text).toContain('Dee was not asked: the limit is 3')
})

test('one voice is no agreement, even if the driver says so', async () => {
  const group = await startGroup({ discussion: { stopWhenAgreed: true } })
  group.script({ Bob: BROKEN, Cy: BROKEN, deepen: 'AGREED\nAll is well.' })

  const { text } = await group.ask()

  expect(group.sentTo('deepen')[0].userText).not.toContain('AGREED')
  expect((await group.card()).run.agreedEarly).toBeUndefined()
  expect(group.sentTo('Ann')[1].userText).not.toContain('All is well')
  for (const told of [text, group.sentTo('synthesis')[0].userText])
    expect(told).toContain('Only Ann answered: this is one opinion')
})

test('the synthesis and the card are told who dropped out in a later round', async () => {
  const group = await startGroup()
  group.script({ Bob: ['Yes.', BROKEN], Cy: ['No.', BROKEN] })
  const { text } = await group.ask()
  for (const told of [text, group.sentTo('synthesis')[0].userText])
    expect(told).toContain('Only 1 of 3 answered to the end. Bob, Cy dropped out')
  expect((await group.card()).run.headCount.dropped.map(({ seat }) => seat.name)).toEqual(['Bob', 'Cy'])
})

test.each(['off', 'readonly'])(
  'Skip ends the wait for an advisor with tools %s, who is not asked again',
  async (tools) => {
    const group = await startGroup({ discussion: { advisorTools: tools } })
    group.services.fakeTool('read', '')
    group.script({ Bob: { hang: true } })
    const asking = group.ask()
    await group.untilAsked('Bob')
    const { consultationId: sessionId } = (await group.card()).run
    const skip = async (advisorId) => (await group.routes.post('skip', { sessionId, advisorId })).body.skipped

    expect([await skip('ann'), await skip('bob')]).toEqual([false, true])

    expect((await asking).text).toMatch(/^2 of 3[^]+Bob gave no answer in round 1 \(skipped\)/)
    expect(group.speakers.join(' ')).toBe('Ann Bob Cy deepen Ann Cy synthesis')
  },
)

test('Resume asks an advisor again that had failed, from the round that was reached', async () => {
  const group = await startGroup()
  group.script({ Bob: WRONG_KEY, synthesis: BROKEN })
  const { id } = await group.ask()
  group.script()

  const { text } = await group.ask({ sessionId: id })

  expect(group.speakers).toEqual(['Bob', 'synthesis'])
  expect(text).toMatch(/^3 of 3[^]+Bob gave no answer in round 1 \(auth\)[^]+<answer by="Bob" round="2">/)
})

test('/advisors --starter seats no provider without a key, and then asks', async () => {
  const group = await startGroup({ advisors: [], discussion: { maxRounds: 1 } })
  group.model.use(() => WRONG_KEY)
  expect(await group.command('/advisors --starter')).toMatchObject({
    kind: 'error',
    text: expect.stringContaining('working key'),
  })

  group.model.use(({ provider }) => (provider === 'second' ? WRONG_KEY : 'Yes.'))
  expect((await group.command('/advisors --starter Is one file enough?')).text).toBe(
    'Asked Analyst, Skeptic, Pragmatist.',
  )
  const { advisors } = (await group.routes.get('config')).body.config
  expect(advisors.map(({ provider }) => provider)).toEqual(Array(3).fill('scripted'))
})
