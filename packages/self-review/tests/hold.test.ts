import { BlockAssembler } from '@deepseek-ai/dsh-llm'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { carriesText } from '../src/release/draft.ts'
import { holdText } from '../src/release/hold.ts'

const RUNS = { seed: 1, numRuns: 1000 }

function chunksOfBlock({ type, parts }, index) {
  const isCall = type === 'tool-call'
  const whole = parts.join('')
  return [
    { type: 'block-start', index, blockType: type },
    ...parts.map((part) => ({ type: `${type}-delta`, index, ...(isCall ? { argumentsDelta: part } : { text: part }) })),
    {
      type: 'block-end',
      index,
      block: isCall ? { type, id: 'c', name: 't', arguments: whole } : { type, text: whole },
    },
  ]
}

/** Blocks that overlap in any way, and end well, badly or not at all. */
const responses = fc
  .record({
    blocks: fc.array(
      fc.record({
        type: fc.constantFrom('text', 'text', 'reasoning', 'tool-call'),
        parts: fc.array(fc.string({ minLength: 1 }), { maxLength: 4 }),
      }),
      { maxLength: 4 },
    ),
    picks: fc.array(fc.nat(), { minLength: 24, maxLength: 24 }),
    ending: fc.constantFrom('stop', 'stop', 'max-tokens', 'tool-calls', 'error', 'aborted', 'throws', 'nothing'),
    cutAt: fc.nat(24),
  })
  .map(({ blocks, picks, ending, cutAt }) => {
    const queues = blocks.map(chunksOfBlock)
    const chunks = picks.flatMap((pick) => {
      const open = queues.filter((queue) => queue.length > 0)
      return open.length > 0 ? [open[pick % open.length].shift()] : []
    })
    const finish = { type: 'finish', reason: { kind: ending }, replayState: { response: 'kept' } }
    if (ending === 'throws' || ending === 'nothing') return { chunks: chunks.slice(0, cutAt), ending }
    if (ending === 'error' || ending === 'aborted') return { chunks: [...chunks.slice(0, cutAt), finish], ending }
    return { chunks: [...chunks, { type: 'usage', usage: { inputTokens: 1, outputTokens: 1 } }, finish], ending }
  })

async function run({ chunks, ending }, { releaseAt = -1, leaveAt = -1, corrected } = {}) {
  const release = new AbortController()
  const seen = { out: [], closes: [], late: [], threw: false, sourceClosed: false }
  async function* source() {
    try {
      for (const [at, chunk] of chunks.entries()) {
        if (at === releaseAt) release.abort()
        yield chunk
        if (!seen.out.includes(chunk)) seen.late.push(chunk)
      }
      if (ending === 'throws') throw new Error('broken')
    } finally {
      seen.sourceClosed = true
    }
  }
  const keeper = {
    released: release.signal,
    watch: (draft) => draft.calledTool && release.abort(),
    settle: async () => corrected,
    close: (undelivered) => seen.closes.push(undelivered),
  }
  try {
    for await (const chunk of holdText(source(), keeper)) {
      if (seen.out.length === leaveAt) break
      seen.out.push(chunk)
    }
  } catch {
    seen.threw = true
  }
  return seen
}

function assembled(chunks) {
  const assembler = new BlockAssembler()
  for (const chunk of chunks) assembler.push(chunk)
  return assembler.blocks()
}

const byBlock = (chunks) => Object.groupBy(chunks, (chunk) => chunk.index ?? 'none')

test('without a fix, the same chunks come out in a valid order, and only text ever waits', async () => {
  const property = fc.asyncProperty(responses, fc.integer({ min: -10, max: 24 }), async (response, releaseAt) => {
    const { chunks, ending } = response
    const { out, late, threw, closes } = await run(response, { releaseAt })

    expect(byBlock(out)).toEqual(byBlock(chunks))
    expect(assembled(out)).toEqual(assembled(chunks))
    expect(out.findIndex(({ type }) => type === 'finish')).toBe(chunks.findIndex(({ type }) => type === 'finish'))
    expect(threw).toBe(ending === 'throws')
    expect(closes).toEqual([undefined])

    const firstCall = chunks.findIndex(({ blockType }) => blockType === 'tool-call')
    const openFrom = Math.min(...[firstCall, releaseAt, Infinity].filter((at) => at >= 0))
    expect(late).toEqual(chunks.slice(0, openFrom).filter(carriesText))
  })
  await fc.assert(property, RUNS)
})

test('with a fix, the text block alone changes and no chunk has the draft', async () => {
  const reviewable = responses.filter(({ chunks, ending }) => {
    const starts = chunks.map(({ blockType }) => blockType).filter((type) => type && type !== 'reasoning')
    return ending === 'stop' && starts.join() === 'text'
  })
  const property = fc.asyncProperty(reviewable, async (response) => {
    const { out } = await run(response, { corrected: 'fixed' })
    const expected = assembled(response.chunks).map((block) =>
      block.type === 'text' ? { ...block, text: 'fixed' } : block,
    )

    expect(assembled(out)).toEqual(expected)
    expect(out.filter(carriesText).map((chunk) => chunk.text ?? chunk.block.text)).toEqual(['fixed', 'fixed'])
    expect(out.at(-1)).toBe(response.chunks.at(-1))
  })
  await fc.assert(property, { ...RUNS, numRuns: 200 })
})

test('wherever the reader leaves, the source is closed and the keeper is told once', async () => {
  const property = fc.asyncProperty(responses, fc.nat(24), async (response, leaveAt) => {
    const { closes, sourceClosed, late, out } = await run(response, { leaveAt })
    const lost = late.filter((chunk) => !out.includes(chunk)).map((chunk) => chunk.text ?? chunk.block.text)

    expect(sourceClosed).toBe(true)
    expect(closes).toHaveLength(1)
    expect(lost.filter((text) => !closes[0]?.includes(text))).toEqual([])
  })
  await fc.assert(property, RUNS)
})
