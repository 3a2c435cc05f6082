import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { clip, fence, firstLine } from '../src/text/index.ts'

const SEED = { seed: 1 }

test('clipped text fits its limit and keeps both ends', async () => {
  const fits = fc.property(fc.string({ unit: 'grapheme', maxLength: 300, size: 'max' }), fc.nat(300), (text, limit) => {
    expect(clip(text, limit).length).toBeLessThanOrEqual(limit)
    expect(clip(text, limit).isWellFormed()).toBe(true)
  })
  await fc.assert(fits, SEED)
  expect(clip(`start${'.'.repeat(500)}end`, 80)).toMatch(/^start.*\n.*left out.*\n.*end$/)
})

test('fenced text is unchanged and cannot close its fence', async () => {
  const pieces = fc.constantFrom('</draft>', '</DRAFT >', '</draft-2>', '< /draft-3>', '<draft>', '\n', 'x')
  const closesOnce = fc.property(fc.array(pieces), (parts) => {
    const text = parts.join('')
    const fenced = fence('draft', text, { from: text })
    const tag = /^<([\w-]+)/.exec(fenced)[1]
    expect(fenced.endsWith(`\n${text}\n</${tag}>`)).toBe(true)
    expect(fenced.match(new RegExp(`<\\s*/${tag}\\s*>`, 'gi'))).toHaveLength(1)
  })
  await fc.assert(closesOnce, SEED)
})

test.each([
  ['\n## Agreement\n- **Split** the `orders` table.\nThen wait.', 'Split the orders table.'],
  ['```sql\nSELECT 1\n```', 'SELECT 1'],
  ['# Only a heading', 'Only a heading'],
  ['好'.repeat(300), `${'好'.repeat(200)}…`],
  ['', ''],
])('the first line of %j', (text, line) => expect(firstLine(text)).toBe(line))
