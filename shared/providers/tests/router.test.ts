import { listHostModels } from '@dsh-confer/core/host'
import { cpuMsOf } from '@dsh-confer/testkit'
import { chatEvents, KEY, messagesEvents, serve, streams } from '@dsh-confer/testkit/provider'
import * as fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { apiRoot, findTarget } from '../src/address.ts'
import { isDirectProvider, PRESETS, Router } from '../src/index.ts'
import { resolveKey } from '../src/keys.ts'
import { advisor, startHost } from './fixture.ts'

afterEach(() => vi.unstubAllEnvs())

test.each([
  [{ provider: 'scripted', model: 'main' }, undefined],
  [{ provider: 'scripted', model: 'main', reasoningEffort: 'max' }, 'max'],
  [{ provider: 'scripted', model: 'main', thinking: 'enabled' }, 'high'],
  [{ provider: 'scripted', model: 'main', thinking: 'disabled', reasoningEffort: 'max' }, 'off'],
  [{ provider: 'second', model: 'other', reasoningEffort: 'max' }, 'high'],
  [{ provider: 'second', model: 'other', thinking: 'disabled' }, 'low'],
  [{ provider: 'scripted', model: 'plain', thinking: 'disabled' }, undefined],
])('a host route gets an effort that its model has: %o', async (entry, reasoningEffort) => {
  const { route, services } = await startHost()
  expect(await route(entry)).toEqual({ provider: entry.provider, model: entry.model, reasoningEffort })
  expect(services.ctx.llm.listProviders().filter(({ id }) => isDirectProvider(id))).toEqual([])
})

test.each([
  [{ model: ' ' }, 'unavailable', 'has no model'],
  [{ provider: 'nowhere' }, 'unavailable', 'needs a Base URL'],
  [{ provider: 'scripted', model: 'missing' }, 'unavailable', 'scripted/missing'],
  [{ provider: 'bailian-anthropic' }, 'unavailable', '{WorkspaceId}'],
  [{ baseURL: 'localhost:8080/v1' }, 'unavailable', 'https://'],
  [{ baseURL: `http://localhost/v1?key=${KEY}` }, 'unavailable', 'no password, query'],
  [{ provider: 'zhipu' }, 'auth', 'ZHIPU_API_KEY is not set'],
  [{ provider: 'zhipu', apiKeyEnv: KEY }, 'auth', 'name of a variable'],
  [{ provider: 'zhipu', apiKey: `${KEY} 密钥` }, 'auth', 'ASCII'],
])('names what is wrong with %o', async (entry, cause, message) => {
  vi.stubEnv('ZHIPU_API_KEY', '')
  const { router } = await startHost()
  const outcome = await router.route(advisor(entry))
  expect(outcome.failure).toEqual({
    cause,
    message: expect.stringContaining(message),
    zh: expect.stringMatching(/\p{sc=Han}/u),
  })
  expect(outcome.failure.message + outcome.failure.zh).not.toMatch(new RegExp(`${KEY}|baseURL|apiKey`))
})

test('a route keeps its address and key when the settings change', async () => {
  const [first, second] = [await serve(streams(chatEvents())), await serve(streams(chatEvents()))]
  const { route, stream } = await startHost()
  const inFlight = await route({ baseURL: first.url, apiKey: KEY })
  expect(await route({ baseURL: first.url, apiKey: KEY })).toEqual(inFlight)

  await stream(await route({ baseURL: second.url, apiKey: 'another-key' }))
  await stream(inFlight)
  expect(first.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`])
  expect(second.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer another-key'])
  expect(JSON.stringify(inFlight)).not.toContain(KEY)
})

test('two advisors on one model keep their own key, effort and limits', async () => {
  const server = await serve(streams(chatEvents()))
  const { call } = await startHost()
  const shared = { baseURL: server.url, apiKey: KEY }
  await Promise.all([
    call({ ...shared, reasoningEffort: 'low', temperature: 0.1, maxTokens: 100 }),
    call({ ...shared, reasoningEffort: 'high', temperature: 0.9 }),
    call({ ...shared, apiKey: 'another-key' }),
  ])
  const sent = server.requests.map(({ headers, body }) =>
    [headers.authorization, body.reasoning_effort, body.temperature, body.max_tokens].join(),
  )
  expect(sent.toSorted()).toEqual(['Bearer another-key,,,', `Bearer ${KEY},high,0.9,`, `Bearer ${KEY},low,0.1,100`])
})

test('two plugins each serve their own endpoints, and one outlives the other', async () => {
  const server = await serve(streams(chatEvents()))
  const { services, plugin, route, stream } = await startHost()
  let other
  await services.ctx.plugin({ inject: ['llm'], apply: (ctx) => void (other = new Router(ctx)) })
  const first = await route({ baseURL: server.url, apiKey: KEY })
  const { value: second } = await other.route(advisor({ baseURL: server.url, apiKey: 'another-key' }))

  await stream(first)
  await plugin.dispose()
  await stream(second)
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual([`Bearer ${KEY}`, 'Bearer another-key'])
  expect(isDirectProvider(second.provider)).toBe(true)
})

test('direct routes offer no model to pick, and leave with the plugin', async () => {
  const { route, services, plugin } = await startHost()
  const before = await listHostModels(services.ctx)
  expect((await route({ provider: 'scripted', baseURL: 'http://127.0.0.1:1' })).provider).toBe('advisor-direct')
  expect(await listHostModels(services.ctx)).toEqual(before)

  await plugin.dispose()
  expect(services.ctx.llm.listProviders().map(({ id }) => id)).toEqual(['scripted', 'second'])
})

test.each([
  ['opencode-go', chatEvents],
  ['opencode-go-openai', chatEvents],
  ['opencode-go-anthropic', messagesEvents],
])('%s always names a session', async (provider, events) => {
  const server = await serve(streams(events()))
  const { route, stream } = await startHost()
  const routed = await route({ provider, baseURL: server.url })
  await stream(routed)
  await stream(routed)
  await stream({ ...routed, sessionId: 'child-1' })
  const [first, ...rest] = server.requests.map(({ headers }) => headers['x-opencode-session'])
  expect(first).toMatch(/^[\w-]{36}$/)
  expect(rest).toEqual([first, 'child-1'])
})

test("a preset's variable is for the preset's own server, unless apiKeyEnv names it", async () => {
  vi.stubEnv('DASHSCOPE_API_KEY', KEY)
  const { services } = await startHost()
  const keyFor = (entry) => resolveKey(services.ctx, entry, findTarget(entry).value)
  const workspace = 'https://ws-1.cn-beijing.maas.aliyuncs.com/apps/anthropic'
  const proxy = { provider: 'bailian', baseURL: 'https://proxy.example/v1' }

  expect((await keyFor({ provider: 'bailian' })).value).toBe(KEY)
  expect((await keyFor({ provider: 'bailian-anthropic', baseURL: workspace })).value).toBe(KEY)
  expect((await keyFor(proxy)).failure.message).toContain('set Key variable to DASHSCOPE_API_KEY')
  expect((await keyFor({ ...proxy, apiKeyEnv: 'DASHSCOPE_API_KEY' })).value).toBe(KEY)
})

test('there are 28 presets, all https', () => {
  expect(new Set(PRESETS.map(({ id }) => id)).size).toBe(28)
  expect(PRESETS.filter(({ baseURL }) => !baseURL.startsWith('https://'))).toEqual([])
})

test.each([
  [{ provider: 'deepseek-anthropic' }, 'https://api.deepseek.com/anthropic/v1'],
  [{ provider: 'siliconflow-anthropic' }, 'https://api.siliconflow.cn/v1'],
  [{ provider: 'gemini' }, 'https://generativelanguage.googleapis.com/v1beta'],
  [{ provider: 'x', baseURL: ' https://A.example/v1/chat/completions/ ' }, 'https://a.example/v1'],
  [{ provider: 'x', baseURL: 'https://a.example/v1/messages', protocol: 'anthropic' }, 'https://a.example/v1'],
])('finds the API root of %o', (entry, root) => {
  expect(apiRoot(findTarget(entry).value)).toBe(root)
})

test('an address is refused, or is plain http with nowhere to hold a key', async () => {
  const pieces = fc.constantFrom('localhost', '/', '\\', ':', '@', '?', '#', '.', '[', '80', ' ', '/messages', '中')
  const rest = fc.string({ unit: pieces, maxLength: 30, size: 'max' })
  const property = fc.property(fc.constantFrom('http://', 'https://localhost/', 'ftp://', ''), rest, (...parts) => {
    const { value = { address: 'http://localhost' } } = findTarget({ provider: 'custom', baseURL: parts.join('') })
    expect(value.address).toMatch(/^https?:\/\/[^/@?#]+(\/[^?#]*)?$/)
  })
  await fc.assert(property, { seed: 5, numRuns: 300 })
})

test('an address with a long run of slashes is read at once', async () => {
  const baseURL = `http://localhost/${'/'.repeat(100_000)}x`
  expect(await cpuMsOf(() => findTarget({ provider: 'custom', baseURL }))).toBeLessThan(1000)
})
