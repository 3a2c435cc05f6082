import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { until } from '@dsh-confer/testkit'
import { expect, test } from 'vitest'
import { runChild } from '../src/calls/index.ts'
import { isConferChild } from '../src/host/index.ts'
import { registerTool } from '../src/plugin/index.ts'
import { MAIN, mount } from './mount.ts'

const callsThenEnds = (name) => (request) => (request.toolResults.length > 0 ? 'Done' : { toolCalls: [{ name }] })

async function setUp(script) {
  const { host, runtime } = await mount()
  const read = host.fakeTool('read', 'API_KEY=hunter2hunter2')
  const write = host.fakeTool('write', 'written')
  const parent = await host.createAgent()
  await host.prompt(parent, 'An earlier Turn')
  host.model.use(script)
  const run = (task) =>
    runChild(runtime, {
      purpose: 'probe',
      parent,
      provider: 'spawn',
      label: 'probe',
      prompt: [{ type: 'text', text: 'Look' }],
      route: MAIN,
      tools: { allows: (name) => name === 'read' },
      timeoutMs: 60_000,
      ...task,
    })
  return { host, runtime, parent, read, write, run }
}

test('a child runs on its own route with its allowed tools, and is gone afterwards', async () => {
  const { host, runtime, parent, read, run } = await setUp(callsThenEnds('read'))
  let marked
  const onStart = (child) => (marked = isConferChild(host.ctx, child.session))
  const result = await run({ route: { ...MAIN, reasoningEffort: 'low' }, temperature: 0.2, onStart })

  expect(result).toMatchObject({ ok: true, text: 'Done', stopReason: 'completed', cleanup: 'completed' })
  expect(host.model.requests[0]).toMatchObject({ toolNames: ['read'], effort: 'low', temperature: 0.2 })
  expect(read).toHaveLength(1)
  expect([marked, isConferChild(host.ctx, parent.session)]).toEqual([true, false])
  expect(host.ctx.agents.get(result.sessionId)).toBeUndefined()
  expect(runtime.ledger.view().value.days.at(-1).own).toMatchObject({ calls: 2, tokens: 240 })
})

test.each([false, true])('a tool outside the limits is refused at execution (listed: %s)', async (keepListed) => {
  const { host, write, run } = await setUp(callsThenEnds('write'))
  await run({ provider: 'fork', tools: { allows: (name) => name === 'read', keepListed } })

  expect(host.model.requests[0].toolNames.includes('write')).toBe(keepListed)
  expect(host.model.requests[1].toolResults[0]).toMatchObject({
    isError: true,
    text: expect.stringContaining('refused'),
  })
  expect(write).toEqual([])
})

test("Confer's tools are out of reach even when everything is allowed", async () => {
  const { host, runtime, run } = await setUp(callsThenEnds('second_opinion'))
  const output = { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] }
  registerTool(
    runtime,
    defineTool({ name: 'second_opinion', description: '', parameters: {}, output, execute: async () => 'ran' }),
  )
  await run({ tools: { allows: () => true } })

  expect(host.model.requests[0].toolNames).toEqual(['read', 'write'])
  expect(host.model.requests[1].toolResults[0].isError).toBe(true)
})

test('its own system prompt is not a template, and shuts out injected context', async () => {
  const { host, run } = await setUp(callsThenEnds('read'))
  const instructions = { content: [{ type: 'text', text: 'Workspace rules' }], source: { kind: 'plugin', plugin: 'x' } }
  host.ctx.systemPrompt.context({ name: 'x', order: 1, text: 'Host context' })
  host.ctx.on('agent/pre-step', async (_step, next) => ({
    kind: 'enter',
    messages: [...(await next()).messages, createUserMessage(instructions)],
  }))
  await run({ system: 'Be {{brief}}.' })

  expect(host.model.requests[0].allText).toBe('Be {{brief}}.\nLook')
  expect(host.model.requests[1].allText).not.toMatch(/Workspace rules|Host context/)
})

test.each([
  [MAIN, 'API_KEY=hunter2hunter2'],
  [{ provider: 'second', model: 'other' }, 'API_KEY=[masked]'],
])('tool results on the way to $provider', async (route, text) => {
  const { host, run } = await setUp(callsThenEnds('read'))
  await run({ route })
  expect(host.model.requests[1].toolResults[0].text).toBe(text)
})

test('a call that the host makes for a masked child, as it does to compact, is masked and names no session', async () => {
  const { host, run } = await setUp(() => 'Done')
  const route = { provider: 'second', model: 'other' }
  const messages = [{ role: 'user', content: [{ type: 'text', text: 'API_KEY=hunter2hunter2' }], source: {} }]
  const onStart = (child) =>
    child.ctx.on('agent/turn-stopping', async () => {
      await Array.fromAsync(host.ctx.llm.stream({ ...route, messages, sessionId: child.id }))
    })
  const { sessionId } = await run({ route, onStart })

  expect(host.model.requests[1].userText).toBe('API_KEY=[masked]')
  expect(host.model.requests.map((request) => request.sessionId)).not.toContain(sessionId)
})

test('Stop ends the child and its call, and keeps what it had said', async () => {
  const { host, run } = await setUp(() => ({ text: 'Half', hang: true }))
  const stop = new AbortController()
  const result = await run({ signal: stop.signal, onChunk: (chunk) => chunk.type === 'text-delta' && stop.abort() })

  expect(result).toMatchObject({ failure: { cause: 'stopped' }, text: 'Half', cleanup: 'completed' })
  expect(await until('the abort', () => host.model.requests[0].aborted)).toBe(true)
})

test("a child's failure names the provider's cause", async () => {
  const { run } = await setUp(() => ({ error: { status: 401 } }))
  expect(await run()).toMatchObject({ stopReason: 'error', failure: { cause: 'auth' } })
})

test('a child that cannot be set up never reaches the model', async () => {
  const { host, run } = await setUp(() => 'Hi')
  const result = await run({
    onStart() {
      throw new Error('No guard')
    },
  })

  expect(result).toMatchObject({ failure: { message: 'No guard' }, cleanup: 'not-started' })
  expect(host.model.requests).toEqual([])
})

test('the cap ends a child between its Steps', async () => {
  const { host, runtime, run } = await setUp(() => ({ toolCalls: [{ name: 'read' }] }))
  runtime.ledger.setCaps({ perTurn: null, perDay: 200 })

  expect((await run()).failure.cause).toBe('token-cap')
  expect(host.model.requests).toHaveLength(2)
})

test('a reply that never ends is cut off, and not asked for again', async () => {
  const { host, run } = await setUp(() => ({ reasoning: Array(3).fill('x'.repeat(400_000)), hang: true }))

  expect((await run()).failure.message).toBe('The reply is longer than a million characters.')
  expect(host.model.requests).toHaveLength(1)
})
