import { expect, test } from 'vitest'
import { correctEnding } from '../src/calls/request/host-ending.ts'
import { Reply } from '../src/calls/request/reply.ts'

const UNFINISHED = 'Stream ended without finish_reason'
const TEXT = { type: 'text-delta', index: 0, text: 'Yes' }
const CALL = [
  { type: 'block-start', index: 0, blockType: 'tool-call' },
  { type: 'tool-call-delta', index: 0, id: 'c1', name: 'read', argumentsDelta: '{}' },
]
const USAGE = { type: 'usage', usage: { inputTokens: 30, outputTokens: 7 } }

test.each([
  [UNFINISHED, [TEXT, USAGE], 'stop'],
  [UNFINISHED, [...CALL, USAGE], 'tool-calls'],
  [UNFINISHED, [TEXT], 'AS_IT_WAS'],
  [UNFINISHED, [USAGE], 'AS_IT_WAS'],
  [UNFINISHED, [], 'NO_STREAM'],
  ['terminated', [TEXT, USAGE], 'AS_IT_WAS'],
  ['404 404 page not found', [], 'WRONG_ADDRESS'],
  ['404 status code (no body)', [], 'WRONG_ADDRESS'],
  ['404 model "qwen3" not found, try pulling it first', [], 'UNKNOWN_MODEL'],
  ['404 No endpoints found matching your data policy', [], 'AS_IT_WAS'],
])('"%s" after chunks %#', (message, chunks, expected) => {
  const reply = new Reply()
  for (const chunk of chunks) reply.push(chunk)
  const finish = { type: 'finish', reason: { kind: 'error', failure: { code: 'AS_IT_WAS', message } } }
  const { reason } = correctEnding(finish, reply, 'qwen3')
  expect(reason.failure?.code ?? reason.kind).toBe(expected)
})

const OVER = 'You exceeded your current quota.'
const quotes = (fields) => JSON.stringify({ message: OVER, ...fields })
const gemini = (per) => {
  const details = [{ violations: [{ quotaId: `Requests${per}` }] }, { retryDelay: '2.5s' }]
  return JSON.stringify({ error: { code: 429, message: OVER, details } })
}

test.each([
  ['QUOTA', gemini('PerMinute'), { code: 'RATE_LIMIT', providerRetryAfterMs: 2500 }],
  ['QUOTA', JSON.stringify({ error: { code: 429, message: gemini('PerDay') } }), { code: 'QUOTA' }],
  ['QUOTA', `429 [${gemini('PerMinute')}]`, { code: 'RATE_LIMIT' }],
  ['QUOTA', `429: ${quotes({ code: 'insufficient_quota' })}`, { code: 'QUOTA' }],
  ['QUOTA', `OpenAI API error (429): ${quotes({ code: 'insufficient_quota' })}`, { code: 'QUOTA' }],
  [
    'QUOTA',
    `429: ${quotes({ code: 'insufficient_quota', message: `${OVER} See https://help.aliyun.com/zh/model-studio` })}`,
    { code: 'RATE_LIMIT' },
  ],
  ['QUOTA', `429 ${OVER}`, { code: 'QUOTA' }],
  ['RATE_LIMIT', '429: {"code":"1113","message":"余额不足"}', { code: 'QUOTA' }],
  ['INVALID_REQUEST', '{"error":{"code":400,"details":[{"reason":"API_KEY_INVALID"}]}}', { code: 'AUTH' }],
  ['AUTH', '503: {"message":"403 requests are ahead of you"}', { code: 'SERVER' }],
  ['CONTEXT_WINDOW_EXCEEDED', '500: {"message":"context size exceeded"}', { code: 'CONTEXT_WINDOW_EXCEEDED' }],
  ['TIMEOUT', 'pi-ai stream idle timeout after 300000ms', { code: 'IDLE_LIMIT' }],
])("the host's %s for %s", (code, message, expected) => {
  const finish = { type: 'finish', reason: { kind: 'error', failure: { code, message } } }
  expect(correctEnding(finish, new Reply(), 'qwen3').reason.failure).toMatchObject(expected)
})
