import { describe, expect, test } from 'vitest'
import { checkReceipts, findQuote } from '../src/findings/index.ts'
import { stepParts } from '../src/turn/parts.ts'

const ITEM = { kind: 'possible_error', certainty: 'likely', content: 'It is off by one.' }
const UPDATE = { role: 'peer-review', status: 'update', items: [ITEM] }

describe('receipts', () => {
  const sources = [
    { where: 'file', text: '1: if (total > LIMIT) {\n2:   return "free"\n3: }' },
    { where: 'user', text: '满五十元的订单免运费。 ------------------' },
    { where: 'cut', text: 'the start of it, a hidden middle part', shown: 'the start of it [20 characters left out]' },
  ]

  test.each([
    ['if (total > LIMIT) { return “free”', 'file'],
    ['`1: if (total > LIMIT)...`', 'file'],
    ['订单免运费', 'user'],
    ['the start of it', 'cut'],
    ['if (total >= LIMIT) {', undefined],
    ['LIMIT', undefined],
    ['------------------', undefined],
    ['a hidden middle part', undefined],
    ['20 characters left out', undefined],
  ])('%s is found in %s', (quote, where) => {
    expect(findQuote(quote, sources)?.where).toBe(where)
  })

  test('only a found quote lets a finding stay certain', () => {
    const items = ['订单免运费', 'nowhere to be seen', 'LIMIT', undefined].map((quote) => ({
      ...ITEM,
      certainty: 'certain',
      evidence: quote && { quote },
    }))
    expect(checkReceipts({ ...UPDATE, items }, sources).items).toEqual([
      { ...ITEM, certainty: 'certain', evidence: { quote: '订单免运费', found: true, foundIn: 'user' } },
      { ...ITEM, lowered: true, unverified: true, evidence: { quote: 'nowhere to be seen', found: false } },
      { ...ITEM, lowered: true, unverified: true, evidence: { quote: 'LIMIT', found: false, tooShort: true } },
      { ...ITEM, lowered: true, unverified: true },
    ])
  })
})

const isIn = (quote, text) => findQuote(quote, [{ text }]) !== undefined

test.each([
  ['2 tests passed', '12 tests passed'],
  ['200 tests passed', '1,200 tests passed'],
  ['5 seconds left', '0.5 seconds left'],
  ['5 degrees outside', 'it is -5 degrees outside'],
  ['the total is 4', 'the total is 4.99'],
  ['the total is 4.', 'the total is 4.99'],
  ['the total is 4', 'the total is 4,000'],
  ['zero exit code', 'non-zero exit code'],
  ['10 tests passed', '3/10 tests passed'],
  ['valid signature', 'invalid signature'],
  ['the migration can', "the migration can't run"],
  ['count = limit', 'retry_count = limit'],
  ['2 个测试通过', '12 个测试通过'],
  ['二个测试通过', '十二个测试通过'],
  ['404: request failed', '500: request failed'],
  ['of the', 'most of the time'],
])('%j is no receipt from %j', (quote, text) => expect(isIn(quote, text)).toBe(false))

test.each([
  ['2 tests passed', '12 tests passed, then 2 tests passed.'],
  ['the total is 4', 'the total is 4. Next'],
  ['12 tests passed', '\u001b[32m12 tests\u001b[0m passed'],
  ['12 tests passed', String.raw`{"stdout":"ok\n12 tests passed"}`],
  ['12个测试通过', '共有12个测试通过了'],
  ['return 4.99', '7:   return 4.99'],
  ['3 failed', 'Tests: 3 failed'],
  ['i <= n', 'for (; i <= n; i++)'],
])('%j is a receipt from %j', (quote, text) => expect(isIn(quote, text)).toBe(true))

test.each(['#: ', 'Line #: ', '     #  ', '     #\t', '#:', '#-', 'src/a.ts:#:', 'src/a-b.ts-#-'])(
  'a quote runs across lines numbered as %j',
  (prefix) => {
    const lines = ['if (total > 50)', '  return 0', '', 'return 4.99']
    const listing = lines.map((line, index) => prefix.replace('#', index + 9) + line).join('\n')
    expect(isIn(lines.join('\n'), listing)).toBe(true)
  },
)

test.each([
  ['job_output', { job_id: 'bash-3f2a' }, true],
  ['job_output', { job_id: 'subagent-1' }, false],
  ['job_output', { job_id: 'workflow-3f2a' }, false],
  ['run_code', { code: 'return tools.job_output({ job_id: "pwsh-1" })' }, true],
  ['run_code', { code: 'return tools.job_output({ job_id })' }, false],
  ['wait_agent', {}, false],
  ['session_event_read', {}, false],
  ['todo_write', {}, false],
  ['read', { file_path: 'job_id.txt' }, true],
])('the result of %s %j can be quoted: %s', (name, args, quotable) => {
  const call = { name, arguments: JSON.stringify(args), result: { text: 'All is well.', images: [] } }
  const parts = stepParts({ turn: 1, step: 1, inputs: [], prose: '', calls: [call] }, 'action-only')
  expect(parts.at(-1).where !== undefined).toBe(quotable)
})
