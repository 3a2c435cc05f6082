import { json, serve } from '@dsh-confer/testkit/provider'
import { describe, expect, test } from 'vitest'
import { call, PRIMARY_ANSWER, QUESTION, solo, startGroup } from './group.ts'

const ROUTINE = 'How do I rename a file?'
const samplesOf = async (group) => (await group.routes.get('shadow')).body.samples

test('each screening is a sample, and the samples add up', async () => {
  const group = await startGroup({ ...solo(), quota: { maxPerDay: 2 } })
  const reasons = []
  for (const args of [
    { question: QUESTION },
    { question: ROUTINE, confidence: 0.8 },
    { question: 'Who won today?' },
    { question: ROUTINE, confidence: 0.2 },
    { question: QUESTION },
  ]) {
    reasons.push((await group.ask(args)).reason)
  }
  expect(reasons).toEqual([
    undefined,
    'classifier-rejected',
    'web-search-recommended',
    undefined,
    'daily-limit-reached',
  ])
  const { body } = await group.routes.get('shadow')
  expect(body).toMatchObject({ total: 5, escalated: 3, launched: 2, avgConfidence: 0.5 })
  expect(body.samples[1]).toMatchObject({ question: ROUTINE, provider: 'local', reason: 'low-confidence' })
})

test('without the classifier, anything is consulted and nothing is sampled', async () => {
  const group = await startGroup({ ...solo(), trigger: { requireClassifier: false } })
  expect((await group.ask({ question: ROUTINE })).text).toMatch(/^1 of 1/)
  expect(await samplesOf(group)).toEqual([])
})

test.each(['@advisors', '@顾问群', '@顧問群'])('%s forces it, though the model leaves the word out', async (word) => {
  const group = await startGroup(solo())
  await group.ask({ question: ROUTINE }, `${word} ${ROUTINE}`)
  expect(group.sentTo('primary')[0].userText).toContain('Call ask_advisors')
  expect(group.speakers).toEqual(['Ann', 'synthesis'])
  expect(await samplesOf(group)).toMatchObject([{ provider: 'bypass', reason: 'mention', why: { zh: '被 @ 提及' } }])
  expect(await group.ask({ question: ROUTINE })).toMatchObject({ reason: 'classifier-rejected' })
})

test.each([
  ['ignores a mention', []],
  ['fumbles its call', [call('ask_advisors', { question: ROUTINE, confidence: 80 })]],
  ['invents an advisor', [call('ask_advisors', { question: ROUTINE, advisorIds: ['advisors'] })]],
])('when the model %s, the consultation is run for it', async (_how, primary) => {
  const group = await startGroup(solo())
  group.script({ primary })
  await group.services.prompt(group.agent, `@advisors ${ROUTINE}`)
  expect(group.speakers).toEqual(['Ann', 'synthesis'])
  expect(group.sentTo('Ann')[0].userText).toContain(`<question>\n${ROUTINE}\n`)
  expect((await group.settle()).run.state).toBe('done')
  expect(group.posted).toHaveLength(1)
})

test("the host's Stop ends a consultation that a mention forced", async () => {
  const group = await startGroup(solo())
  group.script({ Ann: { hang: true } })
  const prompted = group.services.prompt(group.agent, `@advisors ${ROUTINE}`)
  await group.untilAsked('Ann')
  await group.services.stop(group.agent)
  await prompted
  expect((await group.settle()).run.state).toBe('stopped')
  expect((await group.services.prompt(group.agent, 'Next')).text).toBe(PRIMARY_ANSWER)
})

test('the third asking is hinted at and passes', async () => {
  const group = await startGroup(solo())
  const reasons = []
  for (const typed of ['Why not?', 'why not', 'Why  not？']) {
    group.script()
    reasons.push((await group.ask({ question: ROUTINE }, typed)).reason)
  }
  expect(reasons).toEqual(['classifier-rejected', 'classifier-rejected', undefined])
  expect(group.sentTo('primary')[0].userText).toContain('three times')
})

test('"continue" three times repeats no question', async () => {
  const group = await startGroup(solo())
  for (const typed of ['Write it', 'continue', 'continue']) await group.services.prompt(group.agent, typed)
  expect(await group.ask({ question: ROUTINE }, 'continue')).toMatchObject({ reason: 'classifier-rejected' })
  expect(group.model.requests.at(-1).allText).not.toContain('three times')
})

test('/advisors sends the last two Turns along, and the Primary gets the report', async () => {
  const group = await startGroup(solo())
  for (const typed of ['First', 'Second', 'Third']) await group.services.prompt(group.agent, typed)
  expect(await group.services.command(group.agent, '/advisors Is that right?')).toMatchObject({ text: 'Asked Ann.' })
  await group.settle()
  const exchange = (typed) => `User: ${typed}\n\nAgent: ${PRIMARY_ANSWER}`
  expect(group.sentTo('Ann')[0].userText).toContain(`<context>\n${exchange('Second')}\n\n${exchange('Third')}\n`)
  expect(group.model.requests.at(-1).userText).toMatch(/Is that right[^]+1 of 1 advisors answered/)
})

test('/advisors works as the first thing in a session, and calls the Primary only with the report', async () => {
  const group = await startGroup(solo())
  expect(await group.services.command(group.agent, '/advisors ')).toMatchObject({ kind: 'error' })
  await group.services.command(group.agent, `/advisors ${ROUTINE}`)
  await group.settle()
  expect(group.speakers).toEqual(['Ann', 'synthesis'])
  expect(group.sentTo('primary')).toMatchObject([{ userText: expect.stringContaining('1 of 1') }])
})

test('switched off, the tool stays and refuses; after a restart only the switch is left', async () => {
  const group = await startGroup(solo())
  expect((await group.useTool('toggle_advisor_group', {})).text).toBe('The advisor group is off.')
  expect(await group.ask({ question: QUESTION }, '@advisors')).toMatchObject({ reason: 'disabled' })
  expect(group.model.requests.at(-1).allText).not.toContain('Call ask_advisors')

  await group.restart()
  group.script()
  await group.useTool('toggle_advisor_group', { enabled: true })
  expect(group.sentTo('primary')[0].toolNames).toEqual(['toggle_advisor_group'])
  expect((await group.ask()).text).toMatch(/^1 of 1/)
})

describe('Jev', () => {
  const rates = (need, risk, search = 0) =>
    json({ answers: { needs_advisor: { noul: need }, high_risk: { noul: risk }, web_search: { noul: search } } })

  async function startWithJev(reply, jev = {}) {
    const { url, requests } = await serve(reply)
    const trigger = { jev: { enabled: true, baseURL: `${url}/decide`, apiKey: 'jev-key', ...jev } }
    return { group: await startGroup({ ...solo(), trigger }), requests }
  }

  test.each([
    ['specialist', ROUTINE, rates(0.6, 0), {}],
    ['high-risk', ROUTINE, rates(0, 0.3), { highRiskThreshold: 0.3 }],
    ['current-facts', ROUTINE, rates(0, 0, 0.9), {}],
    ['routine', QUESTION, rates(0.7, 0.7), { confidenceThreshold: 0.8 }],
  ])('overrules the local rules with %s', async (reason, question, reply, jev) => {
    const { group } = await startWithJev(reply, jev)
    await group.ask({ question })
    expect(await samplesOf(group)).toMatchObject([{ provider: 'jev', reason }])
  })

  test.each([
    ['refuses the key', json({}, 401), {}],
    ['rates only the need', json({ answers: { needs_advisor: { noul: 0 } } }), {}],
    ['is silent', () => {}, { timeoutMs: 50 }],
    ['has no key', rates(0, 0), { apiKey: '' }],
  ])('leaves it to the local rules when it %s', async (_how, reply, jev) => {
    const { group } = await startWithJev(reply, jev)
    expect((await group.ask()).text).toMatch(/^1 of 1/)
    expect(await samplesOf(group)).toMatchObject([{ provider: 'local', reason: 'high-risk' }])
  })

  test('reads the English gist if told to, and never the context or a forced question', async () => {
    const { group, requests } = await startWithJev(rates(0, 0), { useEnglishState: true })
    await group.ask({ question: '为什么？', questionEn: 'Why?', context: 'PRIVATE' })
    await group.ask({ question: ROUTINE }, '@advisors')
    expect(requests).toMatchObject([{ url: '/decide', body: { state: 'Why?', model: 'jev-latest' } }])
    expect(JSON.stringify(requests)).not.toContain('PRIVATE')
  })
})
