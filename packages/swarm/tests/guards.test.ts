import { markOf } from '@dsh-confer/core/host'
import { until } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startHive } from './hive.ts'
import { calling, gateOn, postedIn, questionIn } from './script.ts'

/** A prompt that asks the first target, telling it to ask the next, and so on. */
const relay = (targets, question) =>
  targets.reduceRight((inner, target) => calling('ask_session', { target, question: inner }), question)

async function sessions(hive, titles) {
  const agents = []
  for (const title of titles) agents.push(await hive.session(title))
  return agents
}

test.each([
  [['Beta', 'Alpha'], '"Beta" → "Alpha" → "Beta"'],
  [['Beta', 'Gamma', 'Alpha'], '"Gamma" → "Alpha" → "Beta" → "Gamma"'],
])('a wait cycle through %j is refused at once, by name', async (targets, cycle) => {
  const hive = await startHive()
  const [a] = await sessions(hive, ['Alpha', 'Beta', 'Gamma'])
  const { text } = await hive.host.prompt(a, relay(targets, 'Up?'))

  expect(text).toContain('wait-cycle')
  expect(text).toContain(cycle)
})

test('a cycle among five sessions that each ask for their own user is refused too', async () => {
  const titles = ['S1', 'S2', 'S3', 'S4', 'S5']
  const together = Promise.withResolvers()
  const hive = await startHive({
    special: (request) => (request.userText.includes('CALL') ? together.promise : undefined),
  })
  const agents = await sessions(hive, titles)
  const turns = agents.map((agent, at) => hive.host.prompt(agent, relay([titles[(at + 1) % 5]], 'Up?')))
  together.resolve()

  const outcomes = (await Promise.all(turns)).map(
    ({ toolResults: [{ meta }] }) => meta.refusal?.error ?? meta.asks[0].state,
  )
  expect(outcomes.toSorted()).toEqual(['done', 'done', 'done', 'done', 'wait-cycle'])
})

test('a question is passed on twice and no more, and the chain can be walked back', async () => {
  const hive = await startHive()
  const [a, , c, d] = await sessions(hive, ['S1', 'S2', 'S3', 'S4', 'S5'])
  expect((await hive.host.prompt(a, relay(['S2', 'S3', 'S4', 'S5'], 'Up?'))).text).toContain('hop-limit')

  const [third] = (await hive.call(c, 'ask_result')).results
  const second = await hive.result(c, third.parentAskId)
  expect([third.hop, second.hop]).toEqual([2, 1])
  expect(await hive.result(c, second.parentAskId)).toMatchObject({ hop: 0, sessionId: a.id })
  expect((await hive.host.prompt(d, relay(['S5'], 'Up?'))).text).toContain('Re: Up?')
})

test("a third session cannot read a private session's ask", async () => {
  const hive = await startHive({ config: { routingExclude: ['salary'] } })
  const [a, b, c] = await sessions(hive, ['Salary talks', 'Beta', 'Gamma'])
  const { askId } = await hive.ask(a, { target: 'Beta', question: 'Is a raise due?' })

  expect(await hive.call(c, 'ask_result', { askId })).toMatchObject({ ok: false, error: 'swarm-excluded' })
  for (const party of [a, b]) expect((await hive.result(party, askId)).state).toBe('done')
})

test('a posted answer does not reset the hop count, so asking again on each one ends', async () => {
  const again = { name: 'ask_session', arguments: { target: 'Beta', question: 'Up?', detach: true } }
  const hive = await startHive({
    special: ({ userText }) => userText.includes('<your-question>') && { toolCalls: [again] },
  })
  const [a] = await sessions(hive, ['Alpha', 'Beta'])
  await hive.host.prompt(a, calling(again.name, again.arguments))
  await until('the refusal', () => JSON.stringify(a.session.deriveMessages()).includes('hop-limit'))

  expect(postedIn(a.session.events)).toHaveLength(3)
})

test('a session has one wait at a time, and a bounded number of detached asks', async () => {
  const slow = gateOn('Slow')
  const hive = await startHive({ special: slow.script, config: { deliverBack: false } })
  const [a] = await sessions(hive, ['Alpha', 'Beta', 'Gamma'])
  const first = hive.ask(a, { target: 'Beta', question: 'Slow' })
  await until('the first ask', () => slow.reached)

  expect((await hive.ask(a, { target: 'Gamma', question: 'Up?' })).error).toBe('already-waiting')
  const detached = []
  for (let count = 0; count < 32; count++)
    detached.push(await hive.ask(a, { target: 'Beta', question: 'Up?', detach: true }))
  expect(detached.map(({ error }) => error)).toEqual([...Array(31).fill(undefined), 'too-many-asks'])
  slow.open()
  expect((await first).ok).toBe(true)
})

test.each([
  [{ target: 'Nobody' }, 'target-not-found'],
  [{ target: 'Alpha' }, 'self-target'],
  [{ target: 'Old' }, 'session-archived'],
  [{ target: 'Salary talks' }, 'swarm-excluded'],
  [{ target: 'Salary talks', via: 'copy' }, 'swarm-excluded'],
  [{ question: '汉'.repeat(10_000), context: 'x'.repeat(2001) }, 'content-too-large'],
  [{ question: ' ' }, 'invalid-argument'],
  [{ waitMs: 600_001 }, 'invalid-argument'],
  [{ target: 'x'.repeat(1001) }, 'invalid-argument'],
])('bad ask %# is refused, and nothing is sent', async (args, error) => {
  const hive = await startHive({ config: { routingExclude: ['SALARY', ' '] } })
  const [a, , old] = await sessions(hive, ['Alpha', 'Beta', 'Old', 'Salary talks'])
  hive.archived.push(old.id)

  expect(await hive.ask(a, { target: 'Beta', question: 'Up?', ...args })).toMatchObject({ ok: false, error })
  expect(hive.host.model.requests.filter(questionIn)).toEqual([])
})

test('each other argument is refused with its limit', async () => {
  const hive = await startHive()
  const asker = await hive.session('Alpha')
  const cases = [
    ['ask_session', { question: 'Up?', questionEn: 'x'.repeat(32_001) }, 'questionEn is 32001 bytes'],
    ['ask_sessions', { question: 'Up?', targets: [] }, '1 to 8 sessions'],
    ['ask_sessions', { question: 'Up?', targets: Array(9).fill('Beta') }, '1 to 8 sessions'],
    ['ask_sessions', { question: 'Up?', targets: ['x'.repeat(1001)] }, '1000 characters'],
    ['list_sessions', { query: 'x'.repeat(1001) }, '1000 characters'],
    ['ask_result', { askId: 'x'.repeat(201) }, '200 characters'],
  ]
  for (const [tool, args, limit] of cases) {
    expect(await hive.call(asker, tool, args)).toMatchObject({ ok: false, message: expect.stringContaining(limit) })
  }
})

test('a question of exactly 32,000 bytes arrives whole', async () => {
  const hive = await startHive()
  const [a] = await sessions(hive, ['Alpha', 'Beta'])
  const question = `${'汉'.repeat(10_666)}ab`

  expect((await hive.ask(a, { target: 'Beta', question })).answer).toBe(`Re: ${question}`)
})

test('a subagent neither asks nor is asked, and is listed only on request', async () => {
  const hive = await startHive()
  const [a] = await sessions(hive, ['Alpha', 'Beta'])
  const prompt = [{ type: 'text', text: relay(['Beta'], 'Up?') }]
  const child = await hive.host.ctx.subagents.start('spawn', {
    parent: a,
    prompt,
    signal: new AbortController().signal,
  })

  expect(JSON.stringify((await child.result).output)).toContain('subagent-caller')
  expect((await hive.ask(a, { target: child.id, question: 'Up?' })).error).toBe('subagent-target')
  expect((await hive.call(a, 'list_sessions')).count).toBe(1)
  await hive.set('rosterIncludeSubagents', true)
  expect((await hive.call(a, 'list_sessions')).sessions).toContainEqual(expect.objectContaining({ subagent: true }))
  await child.dispose()
})

test('twenty sessions that ask each other at random all settle, each with its own answer', async () => {
  const titles = Array.from({ length: 20 }, (_, at) => `Node ${at + 10}`)
  const special = (request) => {
    const question = questionIn(request)
    return (
      question && { text: `${/I am (Node \d+)/.exec(request.allText)[1]} on ${question}`, delayMs: question.length % 7 }
    )
  }
  const hive = await startHive({ special })
  const agents = []
  for (const title of titles) agents.push(await hive.session(title, { says: `I am ${title}` }))
  const move = fc.record({
    step: fc.integer({ min: 1, max: 19 }),
    via: fc.constantFrom('session', 'session', 'copy'),
    detach: fc.boolean(),
  })
  const plans = await fc.sample(fc.array(move, { minLength: 5, maxLength: 5 }), { seed: 6, numRuns: 20 })

  const refusals = []
  await Promise.all(
    agents.map(async (agent, at) => {
      for (const [round, { step, ...how }] of plans[at].entries()) {
        const args = { target: titles[(at + step) % 20], question: `question ${at}.${round}`, ...how }
        const { toolResults } = await hive.host.prompt(agent, calling('ask_session', args))
        refusals.push(...toolResults.flatMap(({ meta }) => meta.refusal?.error ?? []))
      }
    }),
  )
  const allAsks = async () =>
    (await Promise.all(agents.map((agent) => hive.call(agent, 'ask_result')))).flatMap(({ results }) => results)
  const isOver = (ask) => ask.state !== 'waiting' && (!ask.detached || ask.deliveredBack)
  await until('every ask to settle', async () => (await allAsks()).every(isOver))
  await Promise.all(agents.map((agent) => agent.whenIdle()))

  const asks = await allAsks()
  expect(refusals.filter((error) => error !== 'wait-cycle')).toEqual([])
  expect(asks).toHaveLength(100 - refusals.length)
  expect(asks.map(({ answer }) => answer)).toEqual(asks.map((ask) => `${ask.targetName} on ${ask.question}`))
  const postedIds = agents
    .flatMap(({ session }) => postedIn(session.events))
    .flatMap(({ data }) => markOf(data).data.askIds)
  expect(postedIds.toSorted()).toEqual(asks.flatMap((ask) => (ask.detached ? ask.askId : [])).toSorted())
})
