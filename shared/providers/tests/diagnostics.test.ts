import { chatEvents, json, KEY, serve, streams } from '@dsh-confer/testkit/provider'
import * as v from 'valibot'
import { afterEach, expect, test, vi } from 'vitest'
import { findTarget, refuseProbe } from '../src/address.ts'
import { listModels, Probe, saveAdvisors, testConnection } from '../src/index.ts'
import { listRequest } from '../src/sdk/fetch-models.ts'
import { advisor, startHost } from './fixture.ts'

afterEach(() => vi.unstubAllEnvs())

const LIST = json({ data: [{ id: 'b' }, { id: 'a' }, { id: 'b' }] })

function mayProbe(baseURL) {
  const target = findTarget({ provider: 'custom', baseURL })
  return target.ok && !refuseProbe(target.value.address)
}

test.each([
  'https://gateway.example/v1',
  'http://localhost:11434',
  'http://127.0.0.2',
  'http://[::1]:80',
  'http://127.1',
])('the address rule accepts %s', (address) => expect(mayProbe(address)).toBe(true))

test.each([
  'http://gateway.example',
  'http://localhost.example',
  'http://127.0.0.1.example',
  'https://192.0.2.1',
  'https://192.0.2.1.',
  'https://3221225985',
  'https://0xc0.0.2.1',
  'https://[2001:db8::1]',
  'https://[::ffff:192.0.2.1]',
  'http://0.0.0.0',
  'http://localhost@gateway.example',
  'ftp://localhost',
])('the address rule refuses %s', (address) => expect(mayProbe(address)).toBe(false))

test('both diagnostics apply the address rule before any request', async () => {
  const host = await startHost()
  const fetched = vi.spyOn(globalThis, 'fetch').mockRejectedValue(new Error('no network in tests'))
  for (const diagnose of [listModels, testConnection]) {
    const outcome = await diagnose(advisor({ baseURL: 'http://gateway.example' }), { ...host, saved: [] })
    expect(outcome.failure.message).toContain('Only https')
  }
  expect(fetched).not.toHaveBeenCalled()
  fetched.mockRestore()
})

test.each([
  [{ protocol: 'openai' }, '/models', { authorization: `Bearer ${KEY}` }],
  [{ protocol: 'anthropic' }, '/v1/models?limit=1000', { 'x-api-key': KEY, 'anthropic-version': '2023-06-01' }],
  [{ protocol: 'anthropic', authMode: 'bearer' }, '/v1/models?limit=1000', { authorization: `Bearer ${KEY}` }],
])('lists the models of %o', async (fields, url, headers) => {
  const server = await serve(LIST)
  const probe = { provider: 'custom', baseURL: server.url, apiKey: KEY, ...fields }
  expect(await listModels(probe, { ...(await startHost()), saved: [] })).toEqual({ ok: true, value: ['a', 'b'] })
  expect(server.requests).toMatchObject([{ url, headers }])
})

test("lists Gemini's chat models, with the key in a header", async () => {
  const models = [
    { name: 'models/gemini-x', supportedGenerationMethods: ['generateContent'] },
    { name: 'models/embedder', supportedGenerationMethods: ['embedContent'] },
  ]
  const server = await serve(json({ models }))
  const probe = { provider: 'gemini', baseURL: server.url, apiKey: KEY }
  expect((await listModels(probe, { ...(await startHost()), saved: [] })).value).toEqual(['gemini-x'])
  expect(server.requests).toMatchObject([{ url: '/v1beta/models?pageSize=1000', headers: { 'x-goog-api-key': KEY } }])
})

test('a compatible preset lists its models at its OpenAI-style sibling', () => {
  expect(listRequest(findTarget({ provider: 'zhipu-anthropic' }).value, KEY)).toMatchObject({
    url: new URL('https://open.bigmodel.cn/api/paas/v4/models'),
    headers: { authorization: `Bearer ${KEY}` },
  })
})

test('a host route is listed and tested through the host', async () => {
  const context = { ...(await startHost({ script: () => 'OK' })), saved: [] }
  expect((await listModels({ provider: 'second' }, context)).value).toEqual(['other'])
  expect((await testConnection({ provider: 'second', model: 'other' }, context)).value).toEqual({
    modelCount: 1,
    answered: true,
  })
})

test.each([
  [json({ error: { message: `Bad key ${KEY}`, type: 'auth' } }, 401), 'auth', '(HTTP 401: Bad key [key])'],
  [json({ code: 20015, data: null }, 401), 'auth', '(HTTP 401)'],
  [json({ code: '1001', msg: 'No token', success: false }), 'auth', '(No token)'],
  [json({ error: 'Unexpected endpoint or method. (GET /models)' }), 'address', '/v1'],
  [(response) => response.end('<html>'), 'address', '/v1'],
  [json({}, 302, { location: '/elsewhere' }), 'address', 'HTTP 302'],
])('names why a list failed, in both languages %#', async (reply, cause, message) => {
  const server = await serve(reply)
  const probe = { provider: 'custom', baseURL: server.url, apiKey: KEY }
  const { failure } = await listModels(probe, { ...(await startHost()), saved: [] })
  expect(failure).toEqual({
    cause,
    message: expect.stringContaining(message),
    zh: expect.stringMatching(/^\p{sc=Han}/u),
  })
  expect(failure.message + failure.zh).not.toMatch(new RegExp(`${KEY}|[{<]`))
  expect(server.requests).toHaveLength(1)
})

test('the test asks the model, whatever the list says', async () => {
  const context = { ...(await startHost()), saved: [] }
  const publicList = await serve(LIST, json({ error: { message: 'Bad key' } }, 401))
  const noList = await serve(json({}, 404), streams(chatEvents()))

  expect((await testConnection(advisor({ baseURL: publicList.url }), context)).failure.cause).toBe('auth')
  expect((await testConnection(advisor({ baseURL: noList.url }), context)).value).toEqual({ answered: true })
})

test('the test sends what a real call sends', async () => {
  const server = await serve(LIST, streams(chatEvents()))
  const host = await startHost()
  const settings = { provider: 'deepseek', reasoningEffort: 'max', temperature: 0.2, maxTokens: 900 }
  const entry = advisor({ ...settings, baseURL: server.url })
  await testConnection(v.parse(Probe, entry), { ...host, saved: [] })
  await host.call(entry)

  const [, tested, real] = server.requests.map(({ body }) => ({ ...body, messages: undefined }))
  expect(tested).toEqual(real)
  expect(tested).toMatchObject({ reasoning_effort: 'max', temperature: 0.2, max_tokens: 900 })
})

const page = (id, more) => json({ data: [{ id }], has_more: more })
const geminiPage = (id, nextPageToken) => json({ models: [{ name: `models/${id}` }], nextPageToken })

test.each([
  ['anthropic', [page('a', true), page('b', false)], '/v1/models?limit=1000&after_id=a'],
  ['openai', [page('a', true), page('b', false)], '/models?after=a'],
  ['gemini', [geminiPage('a', 'p2'), geminiPage('b')], '/v1beta/models?pageSize=1000&pageToken=p2'],
  ['openai', [page('a', true), json([{ id: 'b' }])], '/models?after=a'],
  ['openai', [json({ data: [{ id: 'b' }, { id: 'a' }], has_more: true })], '/models?after=a'],
])('reads every page of a list, once: %s %#', async (protocol, pages, second) => {
  const server = await serve(...pages)
  const probe = { provider: 'custom', protocol, baseURL: server.url }
  expect((await listModels(probe, { ...(await startHost()), saved: [] })).value).toEqual(['a', 'b'])
  expect(server.requests.slice(1).map(({ url }) => url)).toEqual([second])
})

test('a custom endpoint with its key in MY_GATEWAY_KEY can be saved, tested and used', async () => {
  vi.stubEnv('MY_GATEWAY_KEY', KEY)
  const server = await serve(LIST, streams(chatEvents()))
  const host = await startHost()
  const draft = advisor({ baseURL: `${server.url}/v1`, apiKeyEnv: 'MY_GATEWAY_KEY' })
  expect((await testConnection(draft, { ...host, saved: [] })).failure.message).toContain('Save the advisor first')

  const { value: saved } = await saveAdvisors(host.runtime, { drafts: [draft], saved: [] }, async (list) => list)
  expect((await testConnection(draft, { ...host, saved })).value).toEqual({ modelCount: 2, answered: true })
  expect((await host.ask(saved[0])).finish).toEqual({ kind: 'stop' })
  expect(server.requests.map(({ headers }) => headers.authorization)).toEqual(Array(3).fill(`Bearer ${KEY}`))
})

test('a saved key goes to the address that it was saved for, and to no other', async () => {
  vi.stubEnv('MY_GATEWAY_KEY', KEY)
  vi.stubEnv('DEEPSEEK_API_KEY', KEY)
  const [home, other] = [await serve(LIST), await serve(LIST)]
  const host = await startHost()
  const drafts = [advisor({ id: 'stored', baseURL: home.url, apiKey: KEY })]
  const { value: stored } = await saveAdvisors(host.runtime, { drafts, saved: [] }, async (list) => list)
  const saved = [
    ...stored,
    advisor({ id: 'inline', baseURL: home.url, apiKey: KEY }),
    advisor({ id: 'archive', baseURL: home.url, apiKeysByProvider: { custom: KEY, deepseek: KEY } }),
    advisor({ id: 'variable', baseURL: home.url, apiKeyEnv: 'MY_GATEWAY_KEY' }),
  ]

  for (const { id, apiKeyEnv } of saved) {
    const probe = { advisorId: id, provider: 'custom', apiKeyEnv }
    await listModels({ ...probe, baseURL: home.url }, { ...host, saved })
    for (const change of [
      {},
      { provider: 'deepseek' },
      { apiKeyEnv: 'DEEPSEEK_API_KEY' },
      { apiKeyEnv: stored[0].apiKeyRefs.custom },
    ]) {
      await listModels({ ...probe, ...change, baseURL: other.url }, { ...host, saved })
    }
  }
  expect(home.requests.map(({ headers }) => headers.authorization)).toEqual(Array(4).fill(`Bearer ${KEY}`))
  expect(other.requests.length).toBeGreaterThan(0)
  expect(JSON.stringify(other.requests)).not.toContain(KEY)
})
