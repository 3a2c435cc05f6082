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
  [UNFINISHED, [], 'WRONG_ADDRESS'],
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
