import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { callModel, runChild } from '../src/calls/index.ts'
import { MAIN, mount } from './mount.ts'

const refuse = (message, status = 400) => ({ error: { status, message } })
const TOOLS = [{ name: 'read', description: '', parameters: { type: 'object' } }]

const WAYS = {
  callModel: (runtime, _parent, call) =>
    callModel(runtime, { prompt: 'Look', prefix: { messages: [], tools: TOOLS }, ...call }),
  runChild: (runtime, parent, call) =>
    runChild(runtime, {
      parent,
      provider: 'spawn',
      label: 'probe',
      prompt: [{ type: 'text', text: 'Look' }],
      tools: { allows: (name) => name === 'read' },
      ...call,
    }),
}

describe.each(Object.keys(WAYS))('through %s', (way) => {
  async function setUp(script) {
    const { host, runtime } = await mount()
    host.fakeTool('read', 'text')
    const parent = await host.createAgent()
    await host.prompt(parent, 'An earlier Turn')
    host.model.use(script)
    const ask = (call) => WAYS[way](runtime, parent, { purpose: 'probe', route: MAIN, timeoutMs: 60_000, ...call })
    return { host, parent, runtime, ask, sent: (field) => host.model.requests.map((request) => request[field]) }
  }

  test('thinking is no part of the text, and once a route is known for it, never streams as text', async () => {
    const { ask } = await setUp(() => ({ text: ['musing', '\n</think>', '\n\nadvice'] }))
    expect(await ask()).toMatchObject({ ok: true, text: 'advice', reasoning: 'musing' })

    const shown = new Set()
    await ask({ onChunk: (_chunk, { text }) => shown.add(text) })
    expect([...shown]).toEqual(['', 'advice'])
  })

  test('on such a route, a reply that is cut before its closing tag has no text, and a whole one without it has', async () => {
    const { host, ask } = await setUp(() => 'musing\n</think>\nadvice')
    await ask()
    host.model.use(({ effort }) => (effort === 'off' ? 'advice' : { text: 'musing on', finish: 'max-tokens' }))
    expect(await ask({ route: { ...MAIN, reasoningEffort: 'high' } })).toMatchObject({ ok: true, text: 'advice' })
    host.model.use(() => 'plain advice')
    expect((await ask()).text).toBe('plain advice')
  })

  test('a reply that is all thinking is empty', async () => {
    const { ask } = await setUp(() => '<think>musing</think>')
    expect(await ask()).toMatchObject({ text: '', failure: { cause: 'empty' } })
  })

  test('a model that takes no tools is asked without them, for an hour', async () => {
    const { ask, sent } = await setUp(({ toolNames }) =>
      toolNames.length > 0 ? refuse('tools param requires --jinja flag', 500) : 'advice',
    )
    expect(await ask()).toMatchObject({ ok: true, text: 'advice', withoutTools: true })
    expect(await ask()).toMatchObject({ ok: true, withoutTools: true })
    expect(sent('toolNames')).toEqual([['read'], [], []])

    vi.useFakeTimers({ toFake: ['Date'], now: Date.now() + 3_600_001 })
    onTestFinished(() => vi.useRealTimers())
    await ask()
    expect(sent('toolNames').slice(3)).toEqual([['read'], []])
  })

  test('each refused parameter is left out in turn, and stays out on that route alone', async () => {
    const { ask, sent } = await setUp(({ temperature, effort, model }) => {
      if (model === 'plain') return 'advice'
      if (temperature !== undefined) return refuse('invalid temperature: only 1 is allowed')
      return effort === 'max' ? refuse("Unsupported value: 'reasoning_effort'") : 'advice'
    })
    const call = { temperature: 0, route: { ...MAIN, reasoningEffort: 'max' } }
    expect(await ask(call)).toMatchObject({ ok: true, text: 'advice', withoutTools: false })
    await ask(call)
    await ask({ temperature: 0, route: { ...MAIN, model: 'plain' } })
    expect(sent('temperature')).toEqual([0, undefined, undefined, undefined, 0])
    expect(sent('effort').map((effort) => effort === 'max')).toEqual([true, true, false, false, false])
  })

  test('an error that leaving the parameter out does not end is reported, and teaches nothing', async () => {
    const { ask, sent } = await setUp(() => refuse('Bad request {"temperature":0}'))
    expect((await ask({ temperature: 0 })).failure.cause).toBe('rejected')
    await ask({ temperature: 0 })
    expect(sent('temperature')).toEqual([0, undefined, 0, undefined])
  })

  test('a server that is busy refuses nothing, whatever its words', async () => {
    const { host, ask, sent } = await setUp(() =>
      host.model.requests.length === 1 ? refuse('推理服务繁忙，请稍后重试', 503) : 'advice',
    )
    const call = { route: { ...MAIN, reasoningEffort: 'max' } }
    await ask(call)
    await ask(call)
    expect(new Set(sent('effort'))).toEqual(new Set(['max']))
  })

  test('less effort is the least that thinks, on a model that must', async () => {
    const { ask, sent } = await setUp(({ effort }) => {
      if (effort === 'off') return refuse('Reasoning is mandatory for this endpoint and cannot be disabled.')
      return effort === 'low' ? 'advice' : { reasoning: 'on and on', finish: 'max-tokens' }
    })
    const call = { route: { ...MAIN, reasoningEffort: 'high' } }
    expect(await ask(call)).toMatchObject({ ok: true, text: 'advice' })
    await ask(call)
    expect(sent('effort')).toEqual(['high', 'off', 'low', 'high', 'low'])
  })

  test.each([
    [429, 'rate-limit'],
    [502, 'server'],
  ])('when repeats after a %i run into the deadline, the cause is %s', async (status, cause) => {
    const { host, ask } = await setUp(() =>
      host.model.requests.length === 1 ? { error: { status, retryAfterSeconds: 0.01 } } : { hang: true },
    )
    // The host's own retries are a plugin that these services lack.
    host.ctx.on('agent/request-error', async () => ({ kind: 'retry' }))
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true })
    onTestFinished(() => vi.useRealTimers())
    const asking = ask()
    await expect.poll(() => host.model.requests.length).toBe(2)
    vi.advanceTimersByTime(60_000)

    expect((await asking).failure).toMatchObject({ cause, message: expect.stringContaining(`HTTP ${status}`) })
  })
})
