import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { serveModel } from '@dsh-confer/testkit'
import { afterEach, expect, onTestFinished, test, vi } from 'vitest'
import { call, QUESTION, solo, startGroup } from './group.ts'

afterEach(() => {
  vi.restoreAllMocks()
  vi.unstubAllEnvs()
})

const SECRET = 'hunter2hunter2hunter2'
const markup = (name) =>
  `<｜DSML｜function_calls><｜DSML｜invoke name="${name}"><｜DSML｜parameter name="path" string="true">a.txt` +
  '</｜DSML｜parameter></｜DSML｜invoke></｜DSML｜function_calls>'

async function startWithTools(fields = {}, discussion = {}) {
  const group = await startGroup(solo(fields, discussion))
  const read = group.services.fakeTool('read', `INR is 3.1\nAPI_KEY=${SECRET}`)
  const bash = group.services.fakeTool('bash', 'ran')
  for (const name of ['subagent', 'session_send_message', 'schedule_create']) group.services.fakeTool(name, 'sent')
  return { group, read, bash }
}

/** Moves Ann to an OpenAI-style server on loopback, set up as the settings page would. */
async function useGateway(group, fields = {}) {
  vi.stubEnv('MY_GATEWAY_KEY', 'gateway-key')
  const server = await serveModel(group.model)
  onTestFinished(() => server.close())
  const endpoint = { provider: 'gateway', baseURL: `${server.url}/gateway`, apiKeyEnv: 'MY_GATEWAY_KEY', ...fields }
  const { advisors } = solo(endpoint)
  await group.set('advisors', advisors)
  return advisors[0]
}

const rowsOf = async (group) => (await group.card()).messages[0].tools

test.each([
  [{}, {}, ['read']],
  [{}, { advisorTools: 'all' }, ['bash', 'read']],
  [{}, { advisorTools: 'off' }, []],
  [{ tools: 'readonly' }, { advisorTools: 'all' }, ['read']],
])('an advisor with %j under %j is offered %j', async (fields, discussion, offered) => {
  const { group } = await startWithTools(fields, discussion)
  await group.ask()
  expect(group.sentTo('Ann')[0].toolNames.toSorted()).toEqual(offered)
  expect(group.sentTo('synthesis')[0].toolNames).toEqual([])
})

test('in a session with no read-only tool, an advisor answers without any', async () => {
  const group = await startGroup(solo())
  group.services.fakeTool('bash', 'ran')
  expect((await group.ask()).text).toMatch(/^1 of 1/)
  expect(group.sentTo('Ann')).toMatchObject([{ toolNames: [] }])
})

test('a call is a row on the card, and what led up to it is not the answer', async () => {
  const { group } = await startWithTools()
  group.script({ Ann: [{ text: 'Let me look.', ...call('read', { path: 'a.txt' }) }, 'Avoid it.'] })
  await group.ask()
  expect((await group.card()).messages[0]).toMatchObject({
    text: 'Avoid it.',
    tokens: 240,
    tools: [{ name: 'read', input: '{"path":"a.txt"}', output: expect.stringContaining('INR is 3.1'), state: 'done' }],
  })
})

test.each(['bash', 'ask_advisors'])('a read-only advisor that calls %s is refused', async (tool) => {
  const { group, bash } = await startWithTools()
  group.script({ Ann: [call(tool, { question: QUESTION }), 'Avoid it.'] })
  await group.ask()
  expect(bash).toEqual([])
  expect(await rowsOf(group)).toMatchObject([{ state: 'failed', output: expect.stringContaining('refused') }])
})

test('with all tools, each call that is not read-only leaves an audit line', async () => {
  const log = vi.spyOn(console, 'warn').mockImplementation(() => {})
  const { group, bash } = await startWithTools({ tools: 'all' })
  group.script({ Ann: [call('read'), call('bash', { command: `API_KEY=${SECRET} make` }), 'Done.'] })
  await group.ask()
  expect(bash).toHaveLength(1)
  expect(log.mock.calls).toEqual([[expect.stringMatching(/audit .*"advisor":"ann","tool":"bash".*make/)]])
  expect(log.mock.calls[0][0]).not.toContain(SECRET)
})

test('after four tool rounds an advisor must write, from what it found', async () => {
  const { group, read } = await startWithTools()
  group.script({ Ann: ({ tools, messages }) => (tools.length ? call('read', { n: messages.length }) : 'Avoid it.') })
  expect((await group.ask()).text).toContain('Avoid it.')
  expect(read).toHaveLength(4)
  expect(group.sentTo('Ann')).toHaveLength(5)
  expect(group.sentTo('Ann')[4].userText).toMatch(/INR is 3\.1[^]+no tools/)
  expect(group.sentTo('Ann')[4].userText).not.toContain(SECRET)
})

test('an identical call runs once, unless something may have changed since', async () => {
  vi.spyOn(console, 'warn').mockImplementation(() => {})
  const { group, read } = await startWithTools({ tools: 'all' })
  group.script({ Ann: [call('read'), call('read'), call('bash'), call('read'), 'Done.'] })
  await group.ask()
  expect(read).toHaveLength(2)
  expect((await rowsOf(group)).map(({ state }) => state)).toEqual(Array(4).fill('done'))
})

test('a flood of calls ends at forty', async () => {
  const { group, read } = await startWithTools()
  const toolCalls = Array.from({ length: 45 }, (_, n) => ({ name: 'read', arguments: { n } }))
  group.script({ Ann: [{ toolCalls }, 'Avoid it.'] })
  expect((await group.ask()).text).toContain('Avoid it.')
  expect(read).toHaveLength(40)
})

test('Stop reaches a tool that is running', async () => {
  const group = await startGroup(solo())
  const { promise: running, resolve: started } = Promise.withResolvers()
  group.services.fakeTool('read', (_args, { signal }) => {
    started(signal)
    return new Promise((resolve) => signal.addEventListener('abort', () => resolve('late')))
  })
  group.script({ Ann: call('read') })
  const asked = group.ask()
  const signal = await running
  await group.press('stop', (await group.card()).run.consultationId)
  await asked
  expect(signal.aborted).toBe(true)
  expect((await group.card()).messages).toMatchObject([{ state: 'stopped', tools: [{ state: 'failed' }] }])
})

test('a tool that takes 30 s is ended, and the advisor answers without it', async () => {
  const group = await startGroup(solo())
  const { promise: running, resolve: started } = Promise.withResolvers()
  group.services.fakeTool('read', (_args, { signal }) => {
    started(signal)
    return new Promise(() => {})
  })
  group.script({ Ann: [call('read'), 'Avoid it.'] })
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
  onTestFinished(() => void vi.useRealTimers())
  const asked = group.ask()
  const signal = await running
  vi.advanceTimersByTime(30_000)

  expect((await asked).text).toContain('Avoid it.')
  expect(signal.aborted).toBe(true)
  expect(await rowsOf(group)).toMatchObject([{ state: 'failed', output: 'Error: No result within 30 s.' }])
})

test('a call written as markup is made for real', async () => {
  const { group, read } = await startWithTools()
  group.script({ Ann: [`Let me look. ${markup('read')}`, 'Avoid it.'] })
  expect((await group.ask()).text).not.toContain('DSML')
  expect(read).toEqual([{ path: 'a.txt' }])
  expect(group.sentTo('Ann')[1].toolResults[0].text).toContain('INR is 3.1')
})

test.each([
  ['readonly', markup('bash')],
  ['readonly', `Let me run it. ${markup('bash')}`],
  ['off', `Let me look. ${markup('read')}`],
])('with tools %s, markup that may not run is no advice: %s', async (tools, reply) => {
  const { group, read, bash } = await startWithTools({ tools })
  group.script({ Ann: [reply, 'Avoid it.'] })
  await group.ask()
  expect([read, bash]).toEqual([[], []])
  expect(group.sentTo('Ann')[1].userText).toContain('no tools')
  expect((await group.card()).messages[0]).toMatchObject({ text: 'Avoid it.', tokens: 240 })
})

test('an advisor that writes only markup has not answered', async () => {
  const { group } = await startWithTools({ tools: 'off' })
  group.script({ Ann: markup('read') })
  expect((await group.ask()).text).toContain('Ann gave no answer in round 1 (empty)')
  expect(group.speakers).toEqual(['Ann', 'Ann'])
})

test.each([
  ['a code fence', `Models write:\n\`\`\`xml\n${markup('read')}\n\`\`\``, 'Models write:\n```xml'],
  ['thinking', `<think>I could ${markup('read')}</think>Avoid it.`, '>\nAvoid it.'],
  ['thinking with no opening tag', `I could ${markup('read')}\n</think>\nAvoid it.`, '>\nAvoid it.'],
])('markup in %s does not run', async (_where, reply, advice) => {
  const { group, read } = await startWithTools()
  group.script({ Ann: [reply] })
  expect((await group.ask()).text).toContain(advice)
  expect(read).toEqual([])
})

test.each(['off', 'readonly'])('with tools %s, an endpoint gets its own prompt and nothing else', async (tools) => {
  const { group } = await startWithTools()
  const { ctx } = group.services
  ctx.systemPrompt.section({ name: 'coding', order: 1, text: 'HOST-PROMPT' })
  ctx.on('agent/pre-step', async (_step, next) => {
    const decision = await next()
    const rules = createUserMessage({ content: [{ type: 'text', text: 'WORKSPACE-RULES' }], source: { kind: 'user' } })
    return { ...decision, messages: [...decision.messages, rules] }
  })
  await useGateway(group, { tools })
  await group.ask({ question: QUESTION, context: `API_KEY=${SECRET}` }, 'PRIVATE-REMARK')

  expect(group.sentTo('primary')[0].allText).toMatch(/HOST-PROMPT[^]+PRIVATE-REMARK[^]+WORKSPACE-RULES/)
  const [{ raw }] = group.sentTo('Ann')
  expect(raw.messages).toEqual([
    { role: 'system', content: 'Be Ann.' },
    { role: 'user', content: expect.stringContaining(QUESTION) },
  ])
  expect(JSON.stringify(raw)).not.toMatch(/HOST-PROMPT|WORKSPACE-RULES|PRIVATE-REMARK|hunter2|temperature|max_tokens/)
})

test('context that a hook gives every new session does not reach an advisor', async () => {
  const { group } = await startWithTools()
  const notes = { content: [{ type: 'text', text: 'HOOK-NOTES' }], source: { kind: 'plugin', plugin: 'hooks' } }
  const injected = []
  group.services.ctx.on('agent/session-start', ({ agent }) => {
    agent.inject(createUserMessage(notes))
    injected.push(agent.session.header.origin)
  })
  await group.ask()
  const [{ allText }] = group.sentTo('Ann')
  expect(injected).toEqual(['subagent'])
  expect(allText).toContain(QUESTION)
  expect(allText).not.toContain('HOOK-NOTES')
})

test('an endpoint gets its reasoning back in a tool round, and no credential from a result or an error', async () => {
  const { group } = await startWithTools()
  group.services.fakeTool('grep', () => Promise.reject(new Error(`Refused API_KEY=${SECRET}`)))
  await useGateway(group)
  group.script({ Ann: [{ reasoning: 'Check INR.', toolCalls: [{ name: 'read' }, { name: 'grep' }] }, 'Avoid it.'] })
  await group.ask()

  const { raw, allText } = group.sentTo('Ann')[1]
  expect(raw.messages[2]).toMatchObject({ role: 'assistant', reasoning_content: 'Check INR.' })
  expect(allText).toMatch(/INR is 3\.1[^]+Refused/)
  expect(JSON.stringify([raw, await group.card()])).not.toContain(SECRET)
})

test('a gateway whose key is in MY_GATEWAY_KEY is saved, tested and used, with its options', async () => {
  const { group } = await startWithTools()
  const saved = await useGateway(group, { temperature: 0.2, maxTokens: 500 })
  const tested = await group.routes.post('test-connection', { ...saved, advisorId: saved.id })
  expect(tested.body).toEqual({ ok: true, modelCount: 2, answered: true })

  expect((await group.ask()).text).toMatch(/^1 of 1/)
  expect(group.sentTo('Ann')).toMatchObject([
    { provider: 'gateway', temperature: 0.2, maxTokens: 500, headers: { authorization: 'Bearer gateway-key' } },
  ])
})
