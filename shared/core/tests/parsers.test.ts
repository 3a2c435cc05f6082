import z from '@deepseek-ai/schemastery'
import { cpuMsOf } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readAnswers, readUsage } from '../src/calls/jev/questions.ts'
import { findQuote, readPacket } from '../src/findings/index.ts'
import { coerce, unknownKeyWarnings } from '../src/settings/forgive.ts'
import { fence, maskSecrets } from '../src/text/index.ts'
import { toolsRunBy } from '../src/turn/index.ts'

const SEEDED = { seed: 1, numRuns: 300 }
const anyText = fc.string({ unit: 'binary' })

test('a key is masked whatever stands around it', async () => {
  const SECRET = 'q7Zx4mK9pL2vB8nR5tY1wC6hJ3dF0gSa'
  const labels = ['sk-', 'ghp_', 'AKIA', 'Bearer ', 'token: ', '"apiKey": "', 'MY_KEY=', '密码：']
  const noise = fc.string({ unit: fc.constantFrom(...labels, '"', '\\', '(', '[', '://', '@', ' ', 'a', '1', '😀') })
  const property = fc.property(noise, fc.constantFrom(...labels), noise, (before, label, after) => {
    expect(maskSecrets(`${before}\n${label}${SECRET}\n${after}`)).not.toContain(SECRET)
  })
  await fc.assert(property, SEEDED)
})

test('a quote is found whatever its spacing and surroundings, and only if it is there', async () => {
  const words = fc.array(fc.stringMatching(/^[a-z]{4,8}$/), { minLength: 3 })
  const property = fc.property(anyText, words, fc.constantFrom(' ', '\n', '\t ', '　'), (around, quoted, gap) => {
    const source = { where: 'file', text: `${around} ${quoted.join(gap)} ${around}` }
    expect(findQuote(`“${quoted.join(' ')}”`, [source])).toBe(source)
    expect(findQuote(`${quoted.join(' ')} and these words`, [source])).toBeUndefined()
  })
  await fc.assert(property, SEEDED)
})

test('whatever Jev replies, an answer fits its question and a count is whole', async () => {
  const questions = { risky: { type: 'noul' }, domain: { type: 'choice', criteria: { code: '' } } }
  const field = fc.oneof(fc.constantFrom('code', 0.5, 1, -1, 2), fc.jsonValue())
  const answer = fc.record({ noul: field, choice: field, confidence: field })
  const shaped = fc.record({
    answers: fc.record({ risky: answer, domain: answer }),
    usage: fc.record({ input_tokens: field, output_tokens: field }),
  })
  const property = fc.property(fc.oneof(shaped, fc.jsonValue()), (reply) => {
    const { risky = { noul: 0 }, domain = { choice: 'code', confidence: 0 } } = readAnswers(reply, questions)
    expect(domain.choice).toBe('code')
    for (const chance of [risky.noul, domain.confidence]) expect(Math.min(1, Math.max(0, chance))).toBe(chance)
    for (const count of Object.values(readUsage(reply))) expect(Number.isSafeInteger(count) && count >= 0).toBe(true)
  })
  await fc.assert(property, SEEDED)
})

test('quoting a value in a config changes nothing, and no config makes the forgiving throw', async () => {
  const schema = z.object({ count: z.number(), on: z.boolean(), names: z.array(z.string()) })
  const quoted = fc.property(fc.integer(), fc.boolean(), fc.nat(), (count, on, name) => {
    const written = { count: String(count), on: String(on), names: [name] }
    expect(coerce(schema, written)).toEqual({ count, on, names: [String(name)] })
  })
  const anyConfig = fc.dictionary(
    fc.oneof(fc.constantFrom('count', 'on', 'names', 'toString'), anyText),
    fc.jsonValue(),
  )
  const settles = fc.property(anyConfig, (config) => {
    const unknown = Object.keys(config).filter((key) => !Object.hasOwn(schema.dict, key))
    expect(coerce(schema, coerce(schema, config))).toEqual(coerce(schema, config))
    expect(unknownKeyWarnings(schema, config)).toHaveLength(unknown.length)
  })
  for (const property of [quoted, settles]) await fc.assert(property, SEEDED)
})

test.each([' ', '1', '<', '"', '{a:', '“a', 'sk-', '密码：', 'tools.', '\u0301\u0323', '\uff9e\u0301'])(
  'an endless run of %j is read quickly',
  (unit) => {
    const text = `{status:${unit.repeat(190_000 / unit.length)}}`
    const ms = cpuMsOf(() => {
      maskSecrets(text)
      fence('draft', text)
      readPacket(text, 'role')
      findQuote('words that are not there', [{ text }])
      toolsRunBy({ name: 'run_code', arguments: text })
    })
    expect(ms).toBeLessThan(1000)
  },
)
