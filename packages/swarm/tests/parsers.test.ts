import { cpuMsOf } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { replyOf } from '../src/compat/reply.ts'
import { splitPassages } from '../src/routing/passages.ts'
import { termsOf } from '../src/routing/terms.ts'
import { pointsElsewhere } from '../src/suggest/cues.ts'

const SEEDED = { seed: 6, numRuns: 300 }
const anyText = fc.string({ unit: 'binary' })

test('a labelled line is read whatever stands around it', async () => {
  const labels = fc.constantFrom('Conclusion: ', '**结论**：', '- conclusion:')
  const property = fc.property(anyText, labels, fc.lorem(), (around, label, conclusion) => {
    expect(replyOf(`${around}\n${label}${conclusion}\r\n${around}`).conclusion).toBe(conclusion)
  })
  await fc.assert(property, SEEDED)
})

test('a cue is seen whatever stands around it', async () => {
  const property = fc.property(
    anyText,
    fc.constantFrom(' we already discussed ', '另一个会话'),
    anyText,
    (...parts) => {
      expect(pointsElsewhere(parts.join(''))).toBe(true)
    },
  )
  await fc.assert(property, SEEDED)
})

test.each([' ', '\n', '*', 'aA', '之前', 'conclusion:', '\u0301\u0323'])(
  'an endless run of %j is read quickly',
  (unit) => {
    const text = unit.repeat(100_000 / unit.length)
    const ms = cpuMsOf(() => {
      replyOf(text)
      pointsElsewhere(text)
      splitPassages([{ origin: 'conversation', text }]).map((passage) => termsOf(passage.text))
    })
    expect(ms).toBeLessThan(1000)
  },
)
