import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { runChild } from '@dsh-confer/core/calls'
import { injectedMessage } from '@dsh-confer/core/host'
import { registerTool, Runtime } from '@dsh-confer/core/plugin'
import { expect, test } from 'vitest'
import { CORRECTED, DRAFT, FIX, OK, QUESTION, replies } from './fixtures.ts'
import { mount } from './mount.ts'

const tagged = (tag, { userText }) => new RegExp(`<${tag}>\\n(.*?)\\n</${tag}>`, 's').exec(userText)?.[1]
const callThenAnswer =
  (name, args = () => ({})) =>
  (request) =>
    request.toolResults.length > 0 ? DRAFT : { toolCalls: [{ name, arguments: args(request) }] }
const notice = (agent, text) =>
  injectedMessage(agent.session.header, { plugin: 'other', form: 'notice', summary: 'A notice', text })

function steerOnce(host, agent) {
  const stop = host.ctx.on('agent/turn-stopping', () => {
    stop()
    agent.steer(notice(agent, 'A finding'))
  })
}

test('the review is one small call to the same route, with no system prompt, history, tools or reasoning', async () => {
  const { host, ask, reviews } = await mount(() => 'An earlier answer.')
  host.fakeTool('read', 'text')
  await ask('An earlier question')
  host.model.use(replies(OK, { reasoning: 'Private thoughts.', text: DRAFT }))
  await ask()

  expect(reviews()).toMatchObject([{ provider: 'scripted', model: 'main', system: '', tools: [], temperature: 0 }])
  const [review] = reviews()
  expect([tagged('request', review), tagged('draft', review)]).toEqual([QUESTION, DRAFT])
  expect(review.allText).not.toMatch(/An earlier|Private thoughts/)
  expect(review.userText).toContain('earlier messages, which you cannot see')
})

test('context that the host appends in the user role is not the request', async () => {
  const { host, ask, reviews } = await mount(replies(OK))
  host.ctx.systemPrompt.context({ name: 'clock', order: 1, text: 'The time is noon.' })
  await ask()

  expect(host.model.requests[0].userText).toContain('The time is noon.')
  expect(tagged('request', reviews()[0])).toBe(QUESTION)
})

test('"continue" stands for the request before it', async () => {
  const { ask, reviews } = await mount(replies(OK))
  await ask()
  await ask('continue')
  expect(reviews().map((review) => tagged('request', review))).toEqual([QUESTION, QUESTION])
})

test("another session's question is the request, without its framing", async () => {
  const { agent, reviews } = await mount(replies(OK))
  const relay = { plugin: 'other', form: 'relay', request: QUESTION, text: `A peer asks: ${QUESTION}` }
  agent.followup(injectedMessage(agent.session.header, relay))
  await agent.whenIdle()
  expect(tagged('request', reviews()[0])).toBe(QUESTION)
})

test('a Turn that a posted result opened is not reviewed', async () => {
  const { agent, ask, reviews, markOf } = await mount(replies(OK))
  await ask()
  agent.followup(notice(agent, 'The job has finished.'))
  await agent.whenIdle()

  expect(reviews()).toHaveLength(1)
  expect(await markOf(agent.session)).toEqual({ state: 'unchecked', cause: 'no-request' })
})

test("both answers of a steered Turn are checked against the human's request, and both marks show", async () => {
  const script = replies(FIX, ({ userText }) => (userText.includes('A finding') ? `Again: ${DRAFT}` : DRAFT))
  const { host, agent, ask, reviews, marksOf } = await mount(script)
  steerOnce(host, agent)
  const turn = await ask()

  expect(turn.text).toBe(`Again: ${CORRECTED}`)
  expect(reviews().map((review) => tagged('request', review))).toEqual([QUESTION, QUESTION])
  const ids = turn.events.filter(({ type }) => type === 'assistant/message').map(({ data }) => data.message.id)
  expect(await marksOf(turn)).toMatchObject(ids.map((messageId) => ({ messageId, mark: { state: 'corrected' } })))
})

test("a failed review of a Turn's first answer is not hidden by the mark of its second", async () => {
  const reviewer = ({ userText }) => (userText.includes('Again: ') ? OK : 'No idea')
  const writer = ({ userText }) => (userText.includes('A finding') ? `Again: ${DRAFT}` : DRAFT)
  const { host, agent, ask, marksOf } = await mount(replies(reviewer, writer))
  steerOnce(host, agent)

  expect(await marksOf(await ask())).toMatchObject([{ mark: { cause: 'unreadable' } }, { mark: { state: 'checked' } }])
})

test("evidence is this Turn's, with each call's arguments", async () => {
  const writer = callThenAnswer('read', ({ userText }) => ({ path: userText.includes('old') ? 'old.csv' : 'new.csv' }))
  const { host, ask, reviews } = await mount(replies(OK, writer))
  host.fakeTool('read', ({ path }) => `rows of ${path}`)
  await ask('Sum the old file')
  await ask('Sum the new file')

  expect(tagged('tool-output', reviews()[1])).toBe('> read {"path":"new.csv"}\nrows of new.csv\n')
})

test("an opinion from one of Confer's tools is not evidence", async () => {
  const { host, ask, reviews } = await mount(replies(OK, callThenAnswer('opine')))
  registerTool(new Runtime(host.ctx, 'other'), {
    name: 'opine',
    description: 'Gives an opinion.',
    parameters: {},
    output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
    execute: async () => 'I would say 999.',
  })
  const turn = await ask()

  expect(turn.toolResults[0].text).toBe('I would say 999.')
  expect(reviews()[0].userText).not.toContain('999')

  // The code preset runs every tool from inside this one.
  const steps = ['return tools.opine({})', 'return tools.read({})'].map((code) => ({
    toolCalls: [{ name: 'run_code', arguments: { code } }],
  }))
  host.model.use(replies(OK, () => steps.shift() ?? DRAFT))
  await ask()
  expect(tagged('tool-output', reviews()[0])).toContain('tools.read')
  expect(reviews()[0].userText).not.toContain('tools.opine')
})

test.each([
  ['second/other', false],
  ['scripted/plain', true],
])('reviewModel %s is asked, and sees keys: %s', async (reviewModel, seesKeys) => {
  const key = `sk-${'a1'.repeat(16)}`
  const { host, ask, reviews } = await mount(replies(FIX, callThenAnswer('read')), { reviewModel })
  host.fakeTool('read', `key ${key}`)

  expect((await ask(`${QUESTION} Use ${key}.`)).text).toBe(CORRECTED)
  const [review] = reviews()
  expect(`${review.provider}/${review.model}`).toBe(reviewModel)
  expect(review.userText.includes(key)).toBe(seesKeys)
})

test.each([
  [{}, undefined, DRAFT],
  [{ subagents: true }, undefined, CORRECTED],
  [{ subagents: true }, '/self-review off', DRAFT],
])("with %j and command %s, a subagent's answer follows suit", async (config, command, expected) => {
  const { host, agent } = await mount(replies(FIX), config)
  if (command) await host.command(agent, command)
  const prompt = [{ type: 'text', text: QUESTION }]
  const run = await host.ctx.subagents.start('spawn', { parent: agent, prompt, signal: new AbortController().signal })

  expect((await run.result).output).toEqual([{ type: 'text', text: expected }])
  await run.dispose()
})

test("Confer's own children and calls outside the agent loop are left alone", async () => {
  const { host, agent, ask, reviews } = await mount(() => 'Hello', { subagents: true })
  await ask()
  host.model.use(replies(FIX))

  const child = await runChild(new Runtime(host.ctx, 'other'), {
    purpose: 'test',
    parent: agent,
    provider: 'spawn',
    label: 'child',
    prompt: [{ type: 'text', text: QUESTION }],
    route: { provider: 'scripted', model: 'main' },
    tools: { allows: () => false },
    timeoutMs: 60_000,
  })
  const messages = [createUserMessage({ content: [{ type: 'text', text: QUESTION }], source: { kind: 'user' } })]
  const title = { provider: 'scripted', model: 'main', messages, sessionId: agent.session.id, purpose: 'session-title' }
  await Array.fromAsync(host.ctx.llm.stream(title))

  expect(child.text).toBe(DRAFT)
  expect(host.model.requests).toHaveLength(2)
  expect(reviews()).toEqual([])
})
