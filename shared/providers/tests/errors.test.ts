import { json, serve, streams } from '@dsh-confer/testkit/provider'
import { expect, test } from 'vitest'
import { findTarget } from '../src/address.ts'
import { serverFailure } from '../src/sdk/failure.ts'
import { startHost } from './fixture.ts'

const OVER_QUOTA = 'You exceeded your current quota, please check your plan and billing details.'
const error = (status, fields, headers) => json({ error: { message: 'No.', ...fields } }, status, headers)
const google = (code, ...details) => error(code, { code, status: 'SOME_STATUS', message: OVER_QUOTA, details })
const limit = (per) => ({ violations: [{ quotaId: `GenerateRequests${per}PerProjectPerModel` }] })

test.each([
  ['openai', error(429, { code: 'insufficient_quota', message: OVER_QUOTA }), 'QUOTA'],
  ['openai', error(429, { code: 'rate_limit_exceeded' }), 'RATE_LIMIT'],
  ['openai', error(404, { code: 'model_not_found' }), 'UNKNOWN_MODEL'],
  ['openai', error(400, { code: 'context_length_exceeded' }), 'CONTEXT_WINDOW_EXCEEDED'],
  ['bailian', error(429, { code: 'insufficient_quota', message: OVER_QUOTA }), 'RATE_LIMIT'],
  ['bailian', error(400, { code: 'Arrearage' }), 'QUOTA'],
  ['bailian', error(403, { code: 'AllocationQuota.FreeTierOnly' }), 'QUOTA'],
  ['bailian', error(429, { code: 'PostpaidBillOverdue' }), 'QUOTA'],
  ['bailian', error(400, { message: 'Range of input length should be [1, 8]' }), 'CONTEXT_WINDOW_EXCEEDED'],
  ['bailian', streams([{ error: { code: 'data_inspection_failed', message: 'No.' } }]), 'CONTENT_FILTER'],
  ['bailian-anthropic-public', json({ code: 'Throttling.AllocationQuota', message: OVER_QUOTA }, 429), 'RATE_LIMIT'],
  ['zhipu', error(429, { code: '1113', message: '余额不足' }), 'QUOTA'],
  ['zhipu', error(429, { code: '1112' }), 'AUTH'],
  ['zhipu', error(429, { code: '1311' }), 'UNKNOWN_MODEL'],
  ['openai', error(429, { code: 'project_spend_limit_exceeded' }), 'QUOTA'],
  ['bailian', error(429, { code: 'CommodityNotPurchased' }), 'QUOTA'],
  ['opencode-go', error(429, { type: 'GoUsageLimitError' }), 'QUOTA'],
  ['siliconflow', json({ code: 20012, message: 'Model does not exist.' }, 400), 'UNKNOWN_MODEL'],
  ['custom', error(429, { code: 1002 }), 'RATE_LIMIT'],
  ['zhipu', error(429, { code: '1302' }), 'RATE_LIMIT'],
  ['zhipu', error(400, { code: '1211' }), 'UNKNOWN_MODEL'],
  ['zhipu', error(400, { code: '1301' }), 'CONTENT_FILTER'],
  ['zhipu-anthropic', json({ type: 'error', error: { type: '1113', message: 'No.' } }, 429), 'QUOTA'],
  [
    'zhipu-anthropic',
    json({ type: 'error', error: { type: 'rate_limit_error', code: '1310', message: 'No.' } }, 429),
    'QUOTA',
  ],
  ['gemini', google(429, limit('PerMinute')), 'RATE_LIMIT'],
  ['gemini', google(429, limit('PerDay'), { retryDelay: '36s' }), 'QUOTA'],
  ['gemini', google(400, { reason: 'API_KEY_INVALID' }), 'AUTH'],
  [
    'gemini',
    error(404, { code: 404, status: 'NOT_FOUND', message: 'models/some-model is not found' }),
    'UNKNOWN_MODEL',
  ],
  ['custom', json([{ error: { message: 'No.', details: [{ reason: 'API_KEY_INVALID' }] } }], 400), 'AUTH'],
  ['deepseek', error(402), 'QUOTA'],
  ['deepseek', error(400, { message: "This model's maximum context length is 8" }), 'CONTEXT_WINDOW_EXCEEDED'],
  ['moonshot', error(429, { type: 'exceeded_current_quota_error' }), 'QUOTA'],
  ['moonshot', error(429, { type: 'engine_overloaded_error' }), 'RATE_LIMIT'],
  ['moonshot', error(400, { type: 'content_filter' }), 'CONTENT_FILTER'],
  ['kimi-code', error(401, { type: 'invalid_authentication_error' }), 'AUTH'],
  ['anthropic', error(400, { message: 'Your credit balance is too low to access the API.' }), 'QUOTA'],
  ['anthropic', error(400, { message: 'prompt is too long: 9 tokens > 8 maximum' }), 'CONTEXT_WINDOW_EXCEEDED'],
  ['anthropic', error(529, { type: 'overloaded_error' }), 'SERVER'],
  ['anthropic', streams([{ type: 'error', error: { type: 'overloaded_error', message: 'No.' } }]), 'SERVER'],
  ['siliconflow', json({ code: 30001, message: 'Sorry, your account balance is insufficient' }, 403), 'QUOTA'],
  ['siliconflow', json('Invalid token', 401), 'AUTH'],
  ['aihubmix', error(403, { code: 'insufficient_user_quota' }), 'QUOTA'],
  ['opencode-go', error(429), 'RATE_LIMIT'],
  ['openrouter', error(403, { code: 403, metadata: { reasons: ['violence'] } }), 'CONTENT_FILTER'],
  ['openrouter', error(408, { code: 408 }), 'SERVER'],
  ['openrouter', streams([{ error: { code: 429, message: 'Busy upstream' } }]), 'RATE_LIMIT'],
  [
    'openrouter',
    streams([{ error: { code: 402, message: 'No.' }, choices: [{ delta: {}, finish_reason: 'error' }] }]),
    'QUOTA',
  ],
  ['ollama', error(404, { message: 'model "some-model" not found, try pulling it first' }), 'UNKNOWN_MODEL'],
  ['custom', streams([{ error: 'Out of memory' }]), 'SERVER'],
  ['custom', json({ error: { code: 429, message: 'No.' } }), 'RATE_LIMIT'],
  ['custom', (response) => response.destroy(), 'TRANSPORT'],
])('%s: error %# is classed', async (provider, reply, code) => {
  const { ask } = await startHost()
  const { finish } = await ask({ provider, baseURL: (await serve(reply)).url })
  expect(finish).toMatchObject({ kind: 'error', failure: { code, message: expect.not.stringContaining('{') } })
})

test.each([
  ['openai', error(429, {}, { 'retry-after-ms': '1500', 'retry-after': '2' }), 1500],
  ['gemini', google(429, limit('PerMinute'), { retryDelay: '36.5s' }), 36_500],
  ['openai', error(429, {}, { 'retry-after': 'soon' }), undefined],
])('%s: reads how long to wait %#', async (provider, reply, ms) => {
  const { ask } = await startHost()
  const { finish } = await ask({ provider, baseURL: (await serve(reply)).url })
  expect(finish.failure.providerRetryAfterMs).toBe(ms)
})

test.each([
  {
    type: 'error',
    sequence_number: 1,
    error: { type: 'insufficient_quota', code: 'insufficient_quota', message: 'No.' },
  },
  { type: 'response.failed', sequence_number: 1, response: { error: { code: 'insufficient_quota', message: 'No.' } } },
])('Responses: an error that arrives as $type is classed', async (event) => {
  const server = await serve(streams([event]))
  const { finish } = await (await startHost()).ask({ provider: 'openai', model: 'o3-pro', baseURL: server.url })
  expect(finish.failure).toMatchObject({ code: 'QUOTA', message: 'No.' })
})

test('an empty balance is asked once, and OpenRouter is quoted by the provider behind it', async () => {
  const raw = JSON.stringify({ error: { message: 'Top up first.' } })
  const server = await serve(error(429, { code: '1113', message: 'Provider returned error', metadata: { raw } }))
  const { failure } = await (await startHost()).call({ provider: 'openrouter', baseURL: server.url })
  expect(failure).toMatchObject({ cause: 'quota', zh: expect.stringContaining('（HTTP 429: Top up first.）') })
  expect(server.requests).toHaveLength(1)
})

test("a 404 at a preset's own address is not blamed on the address", () => {
  const server = { ...findTarget({ provider: 'openrouter' }).value, key: '', model: 'm/m' }
  const body = { error: { code: 404, message: 'No endpoints found matching your data policy.' } }
  expect(serverFailure({ status: 404, body }, server).code).toBe('INVALID_REQUEST')
})
