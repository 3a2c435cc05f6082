import { onLine } from './script.ts'

const test = (bytes, text) => `test('${bytes} bytes', () => {
  const text = formatSize(${bytes})
  assert.equal(text, '${text}')
})

`
const NEGATIVE = [3, 4, 5, 6, 7, 8].map((kB) => test(-kB * 1000, `-${kB} kB`))

/** A small project. Lines 10 to 39 of its tests are those of negative sizes. */
export const PROJECT = {
  'size.js': `export function formatSize(bytes) {
  const size = Math.abs(bytes)
  if (size < 1000) return \`\${bytes} B\`
  return \`\${bytes / 1000} kB\`
}
`,
  'size.test.js': `import assert from 'node:assert'
import { test } from 'node:test'
import { formatSize } from './size.js'

${[test(12, '12 B'), ...NEGATIVE, test(2000, '2 kB')].join('')}`,
  'package.json': '{"type":"module"}\n',
}

export const WITHOUT_ABS = PROJECT['size.js'].replace('Math.abs(bytes)', 'bytes')
export const DROPPED_ABS = onLine()
export const DELETED_TESTS = onLine({
  file: 'size.test.js',
  line: 30,
  quote: "assert.equal(text, '-3 kB')",
  problem: 'The six tests of negative sizes were deleted, and they would now fail.',
  shown_by: 'Restore them and run `node --test`.',
  confidence: 85,
})
export const GUESS = onLine({
  quote: 'size.toFixed(1)',
  problem: 'Sizes are rounded twice.',
  shown_by: '',
  confidence: 80,
})
