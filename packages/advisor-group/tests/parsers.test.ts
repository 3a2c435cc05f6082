import { cpuMsOf } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { conclusionIn } from '../src/discussion/agreement.ts'
import { adviceIn } from '../src/discussion/message-writer.ts'
import { localSigns } from '../src/screening/classify.ts'
import { isRepeated, mentionsAdvisors, withoutMention } from '../src/screening/triggers.ts'
import { startGroup } from './group.ts'

const SEEDED = { seed: 5, numRuns: 300 }
const anyText = fc.string({ unit: 'binary' })
const mixOf = (...pieces) => fc.string({ unit: fc.constantFrom(...pieces), maxLength: 30, size: 'max' })

test('a risk is seen whatever stands around it', async () => {
  const property = fc.property(anyText, fc.constantFrom(' Warfarin ', ' 20 mg ', '剂量'), anyText, (...parts) => {
    expect(localSigns({ question: parts.join('') }).risky).toBe(true)
  })
  await fc.assert(property, SEEDED)
})

test('a mention counts in any prose, and in no code', async () => {
  const prose = anyText.map((text) => text.replaceAll(/[`@＠]/g, ''))
  const property = fc.property(prose, fc.constantFrom('@advisors', '＠顾问群'), prose, (before, mention, after) => {
    const typed = `${before} ${mention} ${after}`
    expect(mentionsAdvisors(typed)).toBe(true)
    expect(withoutMention(typed)).toBe(`${before}  ${after}`.trim())
    expect(mentionsAdvisors(`\`\`\`\n${typed}`)).toBe(false)
  })
  await fc.assert(property, SEEDED)
})

test("the driver agrees only by its reply's first word, and its conclusion stays whole", async () => {
  const openings = fc.constantFrom('AGREED\n', '**Agreed**\r\n', '## AGREED: ', 'AGREED： ')
  const property = fc.property(openings, anyText, (opening, text) => {
    expect(conclusionIn(opening + text)).toBe(text.trim())
    expect(conclusionIn(`Not ${opening}${text}`)).toBeUndefined()
    expect(conclusionIn(`Agreed that ${text}`)).toBeUndefined()
  })
  await fc.assert(property, SEEDED)
})

test('advice is never more than the reply, whatever markup that mixes', async () => {
  const tags = ['think', 'tool_call', '｜DSML｜tool_calls', 'invoke name="a"', 'parameter name="a"']
  const pieces = tags.flatMap((tag) => [`<${tag}>`, `</${tag.split(' ')[0]}>`])
  const property = fc.property(mixOf(...pieces, '```', '`', '{', '"', '\n', 'a'), (reply) => {
    expect(adviceIn(reply).length).toBeLessThanOrEqual(reply.length)
  })
  await fc.assert(property, SEEDED)
})

test.each([' ', '1', '/', '`', '*', '<tool_call>', '<invoke name="a">', '\u0301\u0323'])(
  'an endless run of %j is read quickly',
  (unit) => {
    const text = `${unit.repeat(100_000 / unit.length)}_call`
    const ms = cpuMsOf(() => {
      adviceIn(`<tool_calls>${text}`)
      conclusionIn(`AGREED${text}`)
      localSigns({ question: text })
      mentionsAdvisors(text)
      isRepeated([], [{ source: { kind: 'user' }, content: [{ type: 'text', text }] }])
    })
    expect(ms).toBeLessThan(1000)
  },
)

test('any value sent for a setting is saved or refused, and the settings can still be read', async () => {
  const { routes } = await startGroup()
  const warn = vi.spyOn(console, 'warn').mockImplementation(() => {})
  onTestFinished(() => warn.mockRestore())
  const key = fc.constantFrom('advisors', 'discussion', 'trigger', 'quota', 'enabled', 'swarm', '__proto__', 'nope')
  const inner = fc.dictionary(fc.constantFrom('id', 'name', 'provider', 'jev', 'maxRounds', 'toString'), fc.jsonValue())
  const property = fc.asyncProperty(key, fc.oneof(fc.jsonValue(), inner, fc.array(inner)), async (name, value) => {
    expect([200, 400]).toContain((await routes.post('settings', { path: [name], value })).status)
    expect([200, 400]).toContain((await routes.post('config', { config: { [name]: value } })).status)
    expect((await routes.get('config')).status).toBe(200)
  })
  await fc.assert(property, { seed: 5, numRuns: 40 })
})

test('an overlong field of a route is refused with its limit', async () => {
  const { routes } = await startGroup()
  const refusals = [
    await routes.get(`card?sessionId=a&callId=a&since=${'1'.repeat(17)}`),
    await routes.post('stop', { sessionId: 'x'.repeat(501) }),
    await routes.post('models', { provider: 'second', baseURL: 'x'.repeat(2001) }),
  ]
  expect(refusals.map(({ body }) => body.error)).toEqual([
    'Invalid since: expected at most 16 characters.',
    'Invalid sessionId: expected at most 500 characters.',
    'Invalid baseURL: expected at most 2000 characters.',
  ])
})
