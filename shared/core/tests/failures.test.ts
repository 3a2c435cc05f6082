import { expect, test } from 'vitest'
import { providerFailure } from '../src/calls/index.ts'
import { refusedPart } from '../src/calls/request/refused.ts'
import { CAUSES } from '../src/outcome/causes.ts'
import { explain, failure } from '../src/outcome/index.ts'

const nested = JSON.stringify({ error: { message: JSON.stringify({ error: { message: 'No "seed" here' } }) } })

test.each([
  [{ code: 'QUOTA', status: 402, message: 'Insufficient Balance' }, 'quota', 'HTTP 402: Insufficient Balance'],
  [
    { code: 'RATE_LIMIT', message: '429 {"error":{"code":"1302","message":"\\u9891\\u7387"}}' },
    'rate-limit',
    'HTTP 429: 频率',
  ],
  [
    { code: 'PI_AI_ERROR', message: '404 The model x does not exist' },
    'no-model',
    'HTTP 404: The model x does not exist',
  ],
  [{ code: 'PI_AI_ERROR', message: `404 ${nested}` }, 'rejected', 'HTTP 404: No "seed" here'],
  [{ code: 'SERVER', status: 502, message: '<html><body>Bad Gateway</body></html>' }, 'server', 'HTTP 502'],
  [{ code: 'SERVER', status: 500, message: '{"code":17,"data":null}' }, 'server', 'HTTP 500'],
  [
    { code: 'SERVER', status: 500, message: '{"error":{"message":"Cut in the mid' },
    'server',
    'HTTP 500: Cut in the mid',
  ],
  [
    { code: 'HTTP_422', status: 422, message: "[{'loc': ('body',), 'msg': 'Not valid'}]" },
    'rejected',
    'HTTP 422: Not valid',
  ],
  [{ code: 'TRANSPORT', message: 'fetch failed' }, 'unreachable', 'fetch failed'],
])('%j is told in both languages, with no body in it', (error, cause, detail) => {
  const { en, zh } = CAUSES[cause]
  expect(providerFailure(error)).toEqual({ cause, message: `${en} (${detail})`, zh: `${zh}（${detail}）` })
})

test('a failure that an earlier version stored is shown, with its cause in Chinese', () => {
  expect(explain({ cause: 'timeout', message: 'No result within 6 s.' })).toEqual({
    en: 'No result within 6 s.',
    zh: '未能按时得到结果。（No result within 6 s.）',
  })
  expect(explain({ cause: 'constructor', message: 'Odd.' }).zh).toBe('出现错误。（Odd.）')
  expect(explain(failure('stopped'))).toEqual(CAUSES.stopped)
})

const REQUEST = { tools: [{ name: 'read' }], temperature: 0, reasoningEffort: 'off', maxTokens: 4096 }

test.each([
  ['library/phi4-reasoning:latest does not support tools', 'tools'],
  ['tools param requires --jinja flag', 'tools'],
  ['"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set', 'tools'],
  ['No endpoints found that support tool use', 'tools'],
  ["This model doesn't support tool use.", 'tools'],
  ['Function calling is not enabled for models/gemma', 'tools'],
  ["Unsupported parameter: 'tools' is not supported with this model.", 'tools'],
  ['Unrecognized request argument supplied: tools', 'tools'],
  ['Unable to generate parser for this template.', 'tools'],
  ['该模型不支持工具调用', 'tools'],
  ['invalid temperature: only 1 is allowed for this model', 'temperature'],
  ['`temperature` may only be set to 1 when thinking is enabled', 'temperature'],
  ['Reasoning is mandatory for this endpoint and cannot be disabled.', 'effort off'],
  ['The value of the enable_thinking parameter is restricted to True.', 'effort off'],
  ['"llama3" does not support thinking', 'effort off'],
  ['Function tools with reasoning_effort are not supported here', 'effort off'],
  ["'max_tokens' or 'max_completion_tokens' is too large: 4096.", 'maxTokens 4096'],
  ['Cannot use tools with stream', 'tools'],
  ['max_tokens参数非法：限制数值范围[1,4095]', 'maxTokens 4096'],
  ['However, you requested 4596 tokens (500 in the messages, 4096 in the completion).', 'maxTokens 4096'],
  ['model "phi4-reasoning" not found', undefined],
  ['Invalid schema for function read in tools[0]', undefined],
  ['Failed to parse tool call arguments as JSON', undefined],
])('%j refuses %s', (message, part) => {
  expect(refusedPart(REQUEST, { code: 'INVALID_REQUEST', message })).toBe(part)
  expect(refusedPart({}, { code: 'INVALID_REQUEST', message })).toBeUndefined()
  expect(refusedPart(REQUEST, { code: 'RATE_LIMIT', message })).toBeUndefined()
})
