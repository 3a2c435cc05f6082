import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readModelJson } from '../src/calls/index.ts'

test.each([
  '{"verdict":"ok"}',
  '```json\n{"verdict": "ok"}\n```',
  'The set {1, 2} is fine.\n{"verdict": "ok"}\nHope that helps!',
  '<think>Maybe {"verdict":"fix"}?</think>{"verdict":"ok"}',
  'Maybe {"verdict":"fix"}?\n</think>\n\n{"verdict":"ok"}',
  "{verdict: 'ok',}",
  '{“verdict”: “ok”}',
  '{"verdict":"ok"} {"verdict": "ok"}',
])('reads %s', (text) => {
  expect(readModelJson(text, 'verdict').value).toEqual({ verdict: 'ok' })
})

test.each([
  '',
  'Looks fine.',
  '{"verdict":"fix","edits":[{"find":"a',
  '{"verdict":"ok"} or {"verdict":"fix"}',
  '{"verdict":"ok"} No, wait: {"verdict":"fix","edits":[{"find":"a',
  'Perhaps {"verdict":"fix"}. No.\n</think>\n\nThe draft is correct.',
  '{"a":1}',
])('has no clear reading of %j', (text) => {
  expect(readModelJson(text, 'verdict').failure.cause).toBe('unreadable')
})

test('any of several keys marks the object', () => {
  expect(readModelJson('{"a":1} {"c":3}', 'b', 'c').value).toEqual({ c: 3 })
  expect(readModelJson('{"b":2} {"c":3}', 'b', 'c').failure.message).toContain('several different')
})

test('a backslash that the model did not double is kept, beside real escapes', () => {
  const reply = String.raw`{"verdict":"\(2 \cdot 3\) /\d+/ C:\users \"\u00e9\" a\\d"}`
  expect(readModelJson(reply, 'verdict').value.verdict).toBe('\\(2 \\cdot 3\\) /\\d+/ C:\\users "é" a\\d')
})

test('valid JSON comes back unchanged, whatever its strings hold', async () => {
  const roundTrips = fc.property(fc.array(fc.string({ unit: fc.constantFrom(...'{}"\\\n`“”, a:[') })), (edits) => {
    expect(readModelJson(`Here: ${JSON.stringify({ verdict: 'fix', edits })}.`, 'verdict').value).toEqual({
      verdict: 'fix',
      edits,
    })
  })
  await fc.assert(roundTrips, { seed: 1, numRuns: 500 })
})

test('any text gives an outcome', async () => {
  const pieces = fc.array(fc.constantFrom('{', '}', '"', 'verdict', ':', '[', '\\', ',', '\n', "'"), {
    maxLength: 40,
    size: 'max',
  })
  const settles = fc.property(pieces, (parts) => {
    expect(readModelJson(parts.join(''), 'verdict').ok).toBeTypeOf('boolean')
  })
  await fc.assert(settles, { seed: 1, numRuns: 2000 })
})

test.each([
  [`{"verdict":"ok"} {verdict: ${'“a'.repeat(50_000)}}`, 'unfinished or broken'],
  [`{"verdict":"${'a'.repeat(200_000)}"}`, 'longer than 200000 characters'],
])('a reply past a limit is refused with that limit %#', (text, message) => {
  expect(readModelJson(text, 'verdict').failure.message).toContain(message)
})

test('broken code beside the JSON is not worth repairing', () => {
  const reply = `{code: ${'“a'.repeat(50_000)}} {"verdict":"ok"}`
  expect(readModelJson(reply, 'verdict').value).toEqual({ verdict: 'ok' })
})
