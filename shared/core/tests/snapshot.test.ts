import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { findQuote } from '../src/findings/index.ts'
import { forkHistoryOf, selectWindow, snapshotOf } from '../src/turn/index.ts'

const OPTIONS = { mask: 'reasoning-only', maxChars: 65_536, maxImages: 20, overflow: 'skip' }
const text = (value) => ({ type: 'text', text: value })

/** Each Turn is a list of Steps, and each Step has `prose`, `args` and `results`. The last Turn stays open. */
function logOf(turns) {
  return turns.flatMap((steps, index) => {
    const turn = index + 1
    const request = { id: `u${turn}`, content: [text(`Request number ${turn}`)], source: { kind: 'user' } }
    return [
      { type: 'turn/start', data: { turn } },
      ...steps.flatMap((step, at) => eventsOfStep({ turn, step: at + 1 }, step, at === 0 ? [request] : [])),
      ...(turn < turns.length ? [{ type: 'turn/end', data: { turn } }] : []),
    ]
  })
}

function eventsOfStep(position, { prose = '', args = '{}', results = [], fails = false }, inputs) {
  const calls = results.map((_, id) => ({ type: 'tool-call', id: `c${id}`, name: 'bash', arguments: args }))
  const content = [{ type: 'reasoning', text: 'THOUGHT' }, text(prose), ...calls]
  const message = { id: 'a', content, source: { replayState: 'THOUGHT' } }
  const resultOf = (result, id) => ({ content: [text(result)], source: { kind: 'tool', callId: `c${id}` } })
  return [
    { type: 'step/start', data: position },
    ...inputs.map((data) => ({ type: 'user/message', data })),
    { type: 'assistant/chunk', data: { chunk: { type: 'reasoning-delta', text: 'THOUGHT' } } },
    ...(fails ? [] : [{ type: 'assistant/message', data: { message } }]),
    ...results.map((result, id) => ({ type: 'tool/result', data: { message: resultOf(result, id) } })),
    { type: 'step/end', data: position },
  ]
}

const snapshot = (turns, size, options) => snapshotOf(selectWindow(logOf(turns), size), { ...OPTIONS, ...options })

test('a snapshot never passes its limit, holds the request and no reasoning, and owns up to what it cut', async () => {
  const Text = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.nat(6000).map((size) => 'x'.repeat(size)),
    fc.constant('</tool-result></user>'),
  )
  const Step = fc.record({ prose: Text, args: Text, results: fc.array(Text, { minLength: 1, maxLength: 3 }) })
  const Turns = fc.array(fc.array(Step, { minLength: 1, maxLength: 4 }), { minLength: 1, maxLength: 3 })
  const property = fc.property(
    Turns,
    fc.integer({ min: 1, max: 8 }),
    fc.integer({ min: 12_000, max: 30_000 }),
    (turns, size, maxChars) => {
      const strict = snapshot(turns, size, { maxChars })
      const condensed = snapshot(turns, size, { maxChars: maxChars + 10_000, overflow: 'condense' })
      const [{ text: written }] = condensed.content
      expect(written.length).toBeLessThanOrEqual(maxChars + 10_000)
      expect(written).toContain(`Request number ${turns.length}`)
      expect(written).not.toContain('THOUGHT')
      expect(strict.content?.[0].text.length ?? 0).toBeLessThanOrEqual(maxChars)
      expect(condensed.omitted !== undefined).toBe(strict.size > maxChars + 10_000)
    },
  )
  await fc.assert(property, { seed: 2, numRuns: 300 })
})

test('condensing cuts the largest results first, and what it cut cannot be quoted', () => {
  const large = `${'a'.repeat(5000)} the hidden middle ${'b'.repeat(5000)} the visible end`
  const turns = [[{ args: 'y'.repeat(3000), results: ['z'.repeat(500), large] }]]

  const { content, omitted, sources } = snapshot(turns, 1, { maxChars: 9000, overflow: 'condense' })

  expect(content[0].text).toContain('y'.repeat(3000))
  expect(content[0].text).toContain('z'.repeat(500))
  expect(omitted).toMatchObject({ texts: 1, images: 0 })
  expect(findQuote('the visible end', sources).where).toEqual({ from: 'tool-result', tool: 'bash', step: '1.1' })
  expect(findQuote('the hidden middle', sources)).toBeUndefined()
})

test('the request is never cut', () => {
  expect(snapshot([[{ prose: 'Hi' }]], 1, { maxChars: 50, overflow: 'condense' }).kind).toBe('too-long')
})

test('a Step whose request failed is no decision', () => {
  const { steps, decisions } = selectWindow(logOf([[{ prose: 'Hi' }], [{ fails: true }]]), 1)
  expect([decisions, steps.length]).toEqual([1, 2])
})

test.each(['<think>THOUGHT</think>Said', 'THOUGHT</think> Said', 'Said<think>THOUGHT'])(
  '%s keeps only what was said',
  (prose) => {
    expect(selectWindow(logOf([[{ prose }]]), 1).steps[0].prose).toBe('Said')
  },
)

test('a window reads no more of a long log than of a short one', () => {
  function readsOf(turnCount) {
    let reads = 0
    const log = logOf(Array.from({ length: turnCount }, () => [{ results: ['x'.repeat(500)] }, { prose: 'Done.' }]))
    const counted = new Proxy(log, { get: (target, key) => (reads++, target[key]) })
    snapshotOf(selectWindow(counted, 8), OPTIONS)
    forkHistoryOf({ events: counted })
    return reads
  }
  expect(readsOf(9000)).toBe(readsOf(1100))
})

test('a fork ends at the last Turn whose end was logged, and there is none after a compaction', () => {
  const log = logOf([[{}], [{}], [{}]])
  const lostEnd = log.filter(({ type, data }) => type !== 'turn/end' || data.turn !== 2)
  const summary = { type: 'user/message', data: {}, surfaceOp: { op: 'replace' } }
  const throughTurns = [log, lostEnd, [...log, summary]].map((events) => forkHistoryOf({ events })?.throughTurn)
  expect(throughTurns).toEqual([2, 1, undefined])
})
