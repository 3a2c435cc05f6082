import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { readPacket } from '../src/findings/index.ts'

const ROLE = 'peer-review'
const ITEM = { kind: 'possible_error', certainty: 'likely', content: 'It is off by one.' }
const UPDATE = { role: ROLE, status: 'update', items: [ITEM] }
const NO_UPDATE = { role: ROLE, status: 'no_update' }
const read = (written) => readPacket(typeof written === 'string' ? written : JSON.stringify(written), ROLE)
const withItem = (fields) => ({ ...UPDATE, items: [{ ...ITEM, ...fields }] })

describe('reading a packet', () => {
  test.each([
    ['a fence and prose', `Here it is:\n\`\`\`json\n${JSON.stringify(UPDATE)}\n\`\`\``, UPDATE],
    ['other letter case', { ...withItem({ kind: 'Possible Error' }), role: 'Peer_Review', status: 'UPDATE' }, UPDATE],
    ['extra keys', { ...withItem({ found: true }), winner: 'me' }, UPDATE],
    ['no role or status', { items: [ITEM] }, UPDATE],
    ['a repeated item', { ...UPDATE, items: [ITEM, ITEM] }, UPDATE],
    ['no certainty', withItem({ certainty: undefined }), withItem({ certainty: 'uncertain' })],
    ['a null certainty', withItem({ certainty: null }), withItem({ certainty: 'uncertain' })],
    ['a certainty of its own', withItem({ certainty: 'high' }), withItem({ certainty: 'uncertain' })],
    ['only an empty list', { items: [] }, NO_UPDATE],
    [
      'no status but a quoted one',
      { items: [{ ...ITEM, evidence: { quote: 'status: 500' } }] },
      withItem({ evidence: { quote: 'status: 500' } }),
    ],
    [
      'a quoted status that reads like its own',
      { items: [{ ...ITEM, evidence: { quote: 'status: updated' } }] },
      withItem({ evidence: { quote: 'status: updated' } }),
    ],
    ['quoted data beside it', `It got {"status":500} and {"items":[1]}. ${JSON.stringify({ items: [ITEM] })}`, UPDATE],
    ['a quoted role', `It got {"status":"ok","role":"admin"}. ${JSON.stringify(UPDATE)}`, UPDATE],
    ['a second packet that means the same', '{"items":[]} {"status":"no_update"}', NO_UPDATE],
    ['a draft in its thinking', `${JSON.stringify(UPDATE)} No.\n</think>\n${JSON.stringify(NO_UPDATE)}`, NO_UPDATE],
    ['evidence as text', withItem({ evidence: 'a line' }), withItem({ evidence: { quote: 'a line' } })],
    ['evidence as a list', withItem({ evidence: [{ quote: 'a' }] }), withItem({ evidence: { quote: 'a' } })],
    ['empty evidence', withItem({ evidence: { quote: '', source: '' } }), UPDATE],
    [
      'a verdict on its own quote',
      withItem({ evidence: { quote: 'a', found: true } }),
      withItem({ evidence: { quote: 'a' } }),
    ],
    ['no_update with an empty list', { ...NO_UPDATE, items: [] }, NO_UPDATE],
    ['no_update with its reason', { ...withItem({ kind: 'observation' }), status: 'no-update' }, NO_UPDATE],
  ])('%s has one clear reading', (_name, written, packet) => {
    expect(read(written)).toEqual({ kind: 'packet', packet })
  })

  test.each([
    [{ ...UPDATE, role: 'judge' }, 'role must be'],
    [{ ...UPDATE, items: [] }, 'lists none'],
    [{ ...UPDATE, status: 'no_update' }, 'yet has findings'],
    [{ ...NO_UPDATE, findings: [ITEM] }, 'yet has findings'],
    [`${JSON.stringify({ findings: [ITEM] })}\n{"status":"no_update"}`, 'yet has findings'],
    [`${JSON.stringify(ITEM)}\n{"status":"no_update"}`, 'yet has findings'],
    [withItem({ kind: 'bug' }), 'items.0.kind must be ("possible_error"'],
    [withItem({ content: ' ' }), 'items.0.content must be filled in'],
    [withItem({ content: 'x'.repeat(10_000) }), 'longer than 10000'],
    [JSON.stringify(UPDATE).slice(0, -2), 'unfinished'],
    [JSON.stringify(UPDATE) + JSON.stringify(NO_UPDATE), 'several different'],
    [`${JSON.stringify({ items: [ITEM] })}\n{"status":"no_update"}`, 'several different'],
    [`{"status":"no_update"}\n${JSON.stringify({ items: [ITEM] }).slice(0, -2)}`, 'unfinished'],
  ])('a malformed packet is refused: %#', (written, problem) => {
    const reading = read(written)
    expect(reading).toMatchObject({ kind: 'invalid', problem: expect.stringContaining(problem) })
    expect(reading.failure.message + reading.failure.zh).not.toMatch(/["{|_]/)
  })

  test('prose has no packet', () => {
    expect(read('All good.').kind).toBe('missing')
  })

  test('whatever is read from any JSON is a well-formed packet', async () => {
    const field = (...likely) => fc.oneof({ weight: 4, arbitrary: fc.constantFrom(...likely) }, fc.jsonValue())
    const item = fc.record({
      kind: field('unknown'),
      certainty: field('certain'),
      content: field('a', 'b'),
      evidence: fc.jsonValue(),
    })
    const written = fc.record({ status: field('update', 'no_update'), items: fc.array(item, { maxLength: 3 }) })
    await fc.assert(
      fc.property(written, (value) => {
        const { packet = NO_UPDATE } = read(value)
        expect(read(packet)).toEqual({ kind: 'packet', packet })
      }),
      { seed: 1, numRuns: 500 },
    )
  })
})
