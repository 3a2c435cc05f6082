import { expect, test } from 'vitest'
import { withoutBlanks } from '../src/plugin/blank-arguments.ts'

const text = { type: 'string' }
const notes = { type: 'array', items: text }
const branch = { type: 'object', required: ['label'], properties: { label: text, steps: { type: 'integer' } } }
const SCHEMA = {
  type: 'object',
  required: ['goal'],
  properties: {
    goal: text,
    route: text,
    waitMs: { type: 'integer' },
    confidence: { type: 'number' },
    enabled: { type: 'boolean' },
    context: { type: 'object', properties: { observations: notes, unknowns: notes } },
    branches: { type: 'array', items: branch },
  },
}

test.each([0, '', ' \n', null, false, [], [''], [null], {}, { observations: [''] }])('%j is not given', (blank) => {
  const args = { goal: 'g', route: blank, waitMs: blank, context: blank, branches: blank, undeclared: blank }
  expect(withoutBlanks(Object.freeze(args), SCHEMA)).toEqual({ goal: 'g' })
})

test.each([
  [{ context: { observations: ['a', ''], unknowns: [''] } }, { context: { observations: ['a'] } }],
  [{ branches: [{ label: 'a', steps: 0 }, { label: '' }] }, { branches: [{ label: 'a' }] }],
  [{ confidence: 0, route: '' }, {}],
  [{ confidence: 0.2, enabled: null }, { confidence: 0.2 }],
  [{ enabled: false, route: '' }, { enabled: false }],
])('%j means %j', (args, meant) => expect(withoutBlanks(args, SCHEMA)).toEqual(meant))

test.each([{ goal: '' }, { confidence: 0 }, { waitMs: -1, route: 7 }, 'not an object', null])(
  '%j is left for the tool to judge',
  (args) => expect(withoutBlanks(args, SCHEMA)).toEqual(args),
)
