import { cpuMsOf } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readModelJson } from '../src/calls/index.ts'
import { Reply } from '../src/calls/request/reply.ts'
import { splitThinking } from '../src/text/index.ts'

test.each([
  '<think>musing</think>advice',
  '\n<think>\nmusing\n</think>\n\nadvice',
  '<think> musing </think> advice',
  'musing\n</think>\n\nadvice',
  'musing\r\n</think>\r\n\r\nadvice',
  'musing.</think>advice',
  'musing. </think> advice',
  'musing </think>\n\nadvice',
  'musing: "so be it."</think>advice',
  'musing，就这样。</think>advice',
  '<thinking>musing</thinking>advice',
  '<seed:think>musing</seed:think>advice',
  '[THINK]musing[/THINK]advice',
  '◁think▷musing◁/think▷advice',
  '<|channel>thought\nmusing<channel|>advice',
  '<|channel|>analysis<|message|>musing<|end|><|start|>assistant<|channel|>final<|message|>advice',
  'musing\n</think>\nmore musing\n</think>\nadvice',
  '<think>musing</think>\n<think>more musing</think>\nadvice',
  'advice\n<think>musing',
  'musing on `</think>`, and on the </think> tag.\n</think>\nadvice',
  'musing on <think> tags.\n</think>\nadvice',
  'musing on a 5" nail and {"a":"b</think>advice',
])('the thinking in %j is no part of the answer', (text) => {
  expect(splitThinking(text)).toMatchObject({ answer: 'advice', thinking: expect.stringContaining('musing') })
})

test.each([
  'Strip everything up to </think> before you parse it.',
  'Use `</think>` as the separator.',
  'Split on "</think>" first.',
  "Call text.split('</think>')[1] on it.",
  '</think> is the closing tag.',
  '<think> and </think> wrap the thinking.',
  'It writes <think>some words</think> before the answer.',
  'The reply ends its thinking with </think>.\n\nCut there.',
  'The template opens <think> in the prompt.',
  'It looks like this:\n<think>\nwords\n</think>\n\nSo cut there.',
  'It looks like\n```text\nwords\n</think>\n\nanswer\n```\nSo cut there.',
  'The tags:\n- <think>: the start\n- </think>\n- none',
  'The closing tag is </think>',
  'Use re.sub(r"<think>.*?</think>", "", text) on it.',
  String.raw`Remove /<think>[\s\S]*?<\/think>/g from it.`,
  'It ends with\n\n    </think>\n\nSo cut there.',
  '请去掉</think>之前的内容。',
  '模板会输出 </think> 标签。',
  '{"verdict":"fix","edits":[{"find":"done.</think>Next","replace":"a\\n</think>\\n\\nb"}]}',
  '  Plain text, with its spaces. ',
])('%j only talks about the tag', (text) => {
  expect(splitThinking(text)).toMatchObject({ answer: text, thinking: '' })
  expect(splitThinking(`Let me see.\n</think>\n\n${text}`).answer).toBe(text.trim())
})

test.each([
  'Perhaps {"verdict":"fix"}, but it is fine </think>\nThe draft is correct.',
  '也许是 {"verdict":"fix"}，其实没错</think>草稿正确。',
  'My review:\n<think>\n{"verdict":"fix"} No.\n</think>\nThe draft is correct.',
])('JSON that may be thinking is not acted on: %j', (text) => {
  expect(readModelJson(text, 'verdict').ok).toBe(false)
  expect(readModelJson(`${text} {"verdict":"ok"}`, 'verdict').value).toEqual({ verdict: 'ok' })
})

test('a model that is known to start in thinking may end it in the middle of a sentence', () => {
  const reply = new Reply({ startsInThinking: true })
  reply.push({ type: 'text-delta', index: 0, text: '我想想这个问题</think>建议如下' })
  reply.push({ type: 'finish', reason: { kind: 'stop' } })
  expect([reply.reasoning, reply.text]).toEqual(['我想想这个问题', '建议如下'])
})

test('a fence that the thinking left open does not hide its end', () => {
  expect(splitThinking('```js\nlet a\n</think>\n\n```json\n{}\n```').answer).toBe('```json\n{}\n```')
})

test.each([
  ['<think>a</think>.NET it is', '.NET it is', false],
  ['<think>cut off', '', false],
  ['only this\n</think>', '', true],
  ['</think>\n\nadvice', 'advice', false],
])('%j leaves %j', (text, answer, openedInPrompt) => {
  expect(splitThinking(text)).toMatchObject({ answer, openedInPrompt })
})

test('an answer in JSON comes through whole, whatever tags its strings hold', async () => {
  const tricky = fc.string({ unit: fc.constantFrom('<think>', '</think>', '\n', '"', '`', '\\', ' ', 'a', '.', ':') })
  const property = fc.property(fc.array(tricky), fc.constantFrom(0, 2), (edits, indent) => {
    const json = JSON.stringify({ edits }, undefined, indent)
    expect(splitThinking(`Hm.\n</think>\n\n${json}`).answer).toBe(json)
  })
  await fc.assert(property, { seed: 1, numRuns: 1000 })
})

test.each(['<think>', ':<think>', '</think>', '```\n', '```a\n', '`', ',"', ':"\\', ': ', ' ', '\n'])(
  'an endless run of %j is read quickly',
  (unit) => {
    const text = `</think>${unit.repeat(200_000 / unit.length)}`
    expect(cpuMsOf(() => splitThinking(text))).toBeLessThan(1000)
  },
)
