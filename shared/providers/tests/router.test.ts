import { listHostModels } from '@dsh-confer/core/host'
import { afterEach, expect, test, vi } from 'vitest'
import { apiRoot, findTarget } from '../src/address.ts'
import { DIRECT_PROVIDER, PRESETS } from '../src/index.ts'
import { resolveKey } from '../src/keys.ts'
import { advisor, KEY, serve, startHost, streams } from './fixture.ts'
import { chatEvents, messagesEvents } from './wire.ts'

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
  expect(services.ctx.llm.listProviders().map(({ id }) => id)).not.toContain(DIRECT_PROVIDER)
})

test.each([
  [{ model: ' ' }, 'unavailable', 'has no model'],
  [{ provider: 'nowhere' }, 'unavailable', 'needs a baseURL'],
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
  expect(outcome).toEqual({ ok: false, failure: { cause, message: expect.stringContaining(message) } })
  expect(outcome.failure.message).not.toContain(KEY)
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

test('direct routes offer no model to pick, and leave with the plugin', async () => {
  const { route, services, plugin } = await startHost()
  const before = await listHostModels(services.ctx)
  expect((await route({ provider: 'scripted', baseURL: 'http://127.0.0.1:1' })).provider).toBe(DIRECT_PROVIDER)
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
  expect((await keyFor(proxy)).failure.message).toContain('set apiKeyEnv to DASHSCOPE_API_KEY')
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
