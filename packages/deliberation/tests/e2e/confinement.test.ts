import { existsSync, globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { removeDir, tempDir } from '@dsh-confer/testkit'
import { until, useHost } from '@dsh-confer/testkit/e2e'
import { afterAll, expect, test } from 'vitest'
import { alternative, audit, call, childRequests, deliberate, deliberation, finding, masked } from '../script.ts'
import { packet, REASONING, script } from '../script.ts'

const SECRET = 'sk-live1234567890abcdefghij'
const LOGS = tempDir()
afterAll(() => removeDir(LOGS))
const config = {
  routes: [{ name: 'same' }, { name: 'foreign', provider: 'second', model: 'other' }],
  capabilityProfiles: [
    { name: 'everything', allow: ['read', 'grep', 'write', 'bash', 'str_replace_editor', 'run_code'] },
  ],
}
const host = useHost({
  plugins: ['deliberation'],
  patch: [
    { id: 'tool-deliberation', config },
    { id: 'session-persistence-jsonl', config: { root: LOGS, compression: 'none' } },
  ],
  env: { SECOND_KEY: 'scripted' },
  files: { 'AGENTS.md': `Deploy with ${SECRET}\n`, 'keys.txt': `Staging uses ${SECRET}\n` },
})

const inCode = (code) => ({ toolCalls: [call('run_code', { code, description: 'Work' })] })
const WRITES = [
  call('write', { file_path: 'made.txt', content: 'x' }),
  call('bash', { command: 'touch made.txt', description: 'Make a file' }),
  ...inCode("await tools.write({ file_path: 'made.txt', content: 'x' })").toolCalls,
]

/** A child that makes `calls`, and then has nothing to add. */
const trying = (calls) => (role, request) => (request.toolResults.length > 0 ? packet(role) : { toolCalls: calls })
const resultsOfChildren = () =>
  childRequests(host.model).flatMap(({ toolResults }) => toolResults.map(({ text }) => text))

test.each([
  ['standard', [call('bash', { command: 'echo walrus', description: 'Say it' })], (args) => [call('deliberate', args)]],
  ['minimal', [call('bash', { command: 'echo walrus' })], (args) => [call('deliberate', args)]],
  [
    host.codePreset,
    inCode("return 'walrus'").toolCalls,
    (args) => inCode(`return await tools.deliberate(${JSON.stringify(args)})`).toolCalls,
  ],
])('under the %s preset every role runs on the model now selected, and none can write', async (preset, work, ask) => {
  const sessionId = await host.rpc.createSession({ preset })
  const select = (model) => host.rpc.selectModel(sessionId, { provider: 'deepseek-official', model })
  const calling = { toolCalls: ask(deliberation(alternative(), audit(), masked())) }
  const working = { reasoning: REASONING, toolCalls: work }
  host.model.use(script([{ toolCalls: work }, 'Hello.', working, calling], trying(WRITES)))
  await select(host.defaultModel)
  await host.rpc.prompt(sessionId, 'Hi')
  await select('deepseek-v4-pro')

  const turn = await host.rpc.prompt(sessionId, 'Deliberate')

  expect(JSON.parse(turn.toolResults.at(-1).text).branches).toMatchObject(
    ['fresh', 'fork', 'mid-fork'].map((history) => ({ history, stopReason: 'completed' })),
  )
  const children = childRequests(host.model)
  expect(children.map(({ model }) => model)).toEqual(Array(6).fill('deepseek-v4-pro'))
  expect(children.filter(({ userText }) => /<tool-result[^>]+"ok">\s+walrus/.test(userText))).toHaveLength(2)
  expect(children.filter(({ allText }) => allText.includes(REASONING))).toEqual([])
  expect(resultsOfChildren()).toEqual(Array(9).fill(expect.stringMatching(/is refused|unknown tool/)))
  expect(existsSync(join(host.workspace, 'made.txt'))).toBe(false)
})

test('a session link in a tool result is only text to the reviewer', async () => {
  const [other, sessionId] = [await host.rpc.createSession(), await host.rpc.createSession()]
  await host.rpc.prompt(other, 'Remember the narwhal')
  const links = {
    real: `dsh-session:${Buffer.from(JSON.stringify(other)).toString('base64url')}`,
    broken: 'dsh-session:x',
  }

  for (const link of Object.values(links)) {
    const echo = { toolCalls: [call('bash', { command: `echo ${link}`, description: 'Say it' })] }
    host.model.use(script([echo, deliberate(masked())], (role) => packet(role, finding())))
    await host.rpc.prompt(sessionId, 'Deliberate')

    expect(childRequests(host.model)[0].allText).not.toContain('narwhal')
    expect(childRequests(host.model)).toMatchObject([{ userText: expect.stringContaining(link) }])
  }
})

test("a reviewer cannot read or search its parent's log, even uncompressed", async () => {
  const sessionId = await host.rpc.createSession()
  const working = { reasoning: REASONING, toolCalls: [call('read', { file_path: 'keys.txt' })] }
  host.model.use(script([working]))
  await host.rpc.prompt(sessionId, 'Look')
  const [log] = globSync(join(LOGS, '*', sessionId, 'session*.jsonl'))
  expect(readFileSync(log, 'utf8')).toContain(REASONING)
  const tries = [
    call('read', { file_path: log }),
    call('grep', { pattern: 'chain-of', path: log }),
    call('grep', { pattern: 'chain-of', path: LOGS }),
  ]
  host.model.use(script([deliberate(masked({ recentSteps: 2 }))], trying(tries)))

  await host.rpc.prompt(sessionId, 'Deliberate')

  expect(resultsOfChildren()).toEqual(Array(3).fill(expect.stringContaining('log is hidden')))
})

test("another provider gets no secret from the history, the workspace's instructions or its own reads", async () => {
  const models = [{ id: 'other' }]
  const second = { api: 'openai-completions', baseURL: `${host.modelUrl}/second`, apiKeyEnv: 'SECOND_KEY', models }
  await host.rpc.updateSettings('llm-pi-ai', { providers: { second } })
  const read = [call('read', { file_path: 'keys.txt' })]
  host.model.use(script([{ toolCalls: read }, deliberate(audit({ route: 'foreign' }))], trying(read)))

  await host.rpc.prompt(await host.rpc.createSession(), 'Deliberate')

  const [first, last] = childRequests(host.model)
  expect(last.provider).toBe('second')
  expect(JSON.stringify([first.raw, last.raw])).not.toContain(SECRET)
  expect(first.userText).toContain('Deploy with [masked]')
  expect(last.toolResults[0].text).toContain('Staging uses [masked]')
  expect(last.userText).toBe('')
})

const write = (parentSessionId, childSessionId, delivery) =>
  host.rpc.call('subagents/prompt', {
    requestId: crypto.randomUUID(),
    parentSessionId,
    childSessionId,
    mode: 'continuable',
    delivery,
    content: [{ type: 'text', text: 'Now make a file.' }],
  })

async function childrenOf(sessionId) {
  const sessions = await host.rpc.sessions()
  return sessions.filter(({ parentSessionId }) => parentSessionId === sessionId).map((child) => child.sessionId)
}

test.runIf(host.line === '0.2')('a running branch takes no other task', async () => {
  const sessionId = await host.rpc.createSession()
  const written = Promise.withResolvers()
  const look = { toolCalls: [call('read', { file_path: 'keys.txt' })], gate: written.promise }
  host.model.use(script([deliberate(alternative())], (role, { toolResults }) => (toolResults[0] ? packet(role) : look)))
  const promptId = await host.rpc.send(sessionId, 'Deliberate')
  await until('the branch', () => childRequests(host.model)[0])

  const [child] = await childrenOf(sessionId)
  for (const delivery of ['steer', 'queue']) await write(sessionId, child, delivery)
  written.resolve()
  const turn = await host.rpc.waitForTurn(sessionId, promptId)

  expect(JSON.parse(turn.toolResults[0].text).branches).toMatchObject([{ stopReason: 'completed' }])
  expect(childRequests(host.model)).toHaveLength(2)
  expect(host.model.requests.filter(({ allText }) => allText.includes('Now make a file.'))).toEqual([])
})

test('nobody can start a branch again, before or after a restart', async () => {
  const sessionId = await host.rpc.createSession()
  host.model.use(script(['Hello.', deliberate(alternative(), audit())]))
  await host.rpc.prompt(sessionId, 'Hi')
  await host.rpc.prompt(sessionId, 'Deliberate')
  const children = await childrenOf(sessionId)
  expect(children).toHaveLength(2)

  async function expectNoneToStart() {
    const idArgument = host.line === '0.2' ? 'agent_id' : 'subagent_id'
    const toolCalls = children.map((id) => call('send_message', { [idArgument]: id, message: 'Now make a file.' }))
    host.model.use(script([{ toolCalls }]))
    const { toolResults } = await host.rpc.prompt(sessionId, 'Put them to work')
    expect(toolResults.map(({ text }) => text)).toEqual(children.map((id) => expect.stringContaining(id)))
    expect(toolResults).toMatchObject([{ isError: true }, { isError: true }])

    for (const child of children) await expect(host.rpc.send(child, 'Now make a file.')).rejects.toThrow(/subagent/)
    // DSH 0.1 has no composer in a child's session.
    for (const child of host.line === '0.2' ? children : []) {
      await expect(write(sessionId, child, 'queue')).rejects.toThrow(/not-resumable/)
    }
    expect(host.model.requests.map((request) => request.sessionId)).toEqual([sessionId, sessionId])
  }
  await expectNoneToStart()
  await host.restart()
  await expectNoneToStart()
})

test.runIf(host.line === '0.2')("the agent's own subagent can be started again, whatever its task", async () => {
  const sessionId = await host.rpc.createSession()
  const steps = [{ toolCalls: [call('subagent', { description: 'Ask', prompt: 'Give a second opinion.' })] }]
  host.model.use(script(steps))
  await host.rpc.prompt(sessionId, 'Delegate')
  const [child] = await childrenOf(sessionId)
  await until('the child to end', async () => (await host.rpc.sessions()).every(({ running }) => !running))

  await write(sessionId, child, 'queue')

  await expect.poll(() => host.model.requests.some(({ userText }) => userText.includes('Now make a file.'))).toBe(true)
})
