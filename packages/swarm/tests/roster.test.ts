import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { replyOf } from '../src/compat/reply.ts'
import { isAskable } from '../src/sessions/entry.ts'
import { resolveTarget } from '../src/sessions/resolve.ts'
import { startHive } from './hive.ts'

const ENTRIES = [
  { id: 'session-1234abcd-01', title: 'Billing', cwd: '/repos/shop' },
  { id: 'session-5678abcd-02', title: 'Billing export', cwd: '/repos/shop/' },
  { id: 'remote', title: '周末杂事', cwd: 'I:\\极简遥控器\\firmware' },
  { id: 'private', title: 'Export salaries', excluded: true },
  { id: 'archived', title: 'Old export', archived: true },
  { id: 'asker', title: 'Export help' },
].map((entry) => ({ messages: 2, updatedAt: 0, ...entry }))
const SURVEY = { entries: ENTRIES, unread: 0, unreadable: ['damaged'] }

function resolve(target, survey = SURVEY) {
  const found = resolveTarget(target, survey, 'asker')
  return found.kind === 'one' ? found.session.title : found.refusal.error
}

test.each([
  ['billing', 'Billing'],
  ['the "Billing" session', 'Billing'],
  ['export', 'Billing export'],
  ['5678abcd', 'Billing export'],
  ['i:/极简遥控器/firmware/', '周末杂事'],
  ['「极简遥控器」的会话', '周末杂事'],
  ['shop', 'target-ambiguous'],
  ['/repos/shop', 'target-ambiguous'],
  ['salaries', 'swarm-excluded'],
  ['damaged', 'delivery-failed'],
  ['""', 'target-not-found'],
])('the target %s gives %s', (target, expected) => {
  expect(resolve(target)).toBe(expected)
})

test('while logs are unread, an id is resolved and a name is not', () => {
  const partial = { ...SURVEY, unread: 1 }
  expect([resolve('remote', partial), resolve('Billing', partial)]).toEqual(['周末杂事', 'roster-incomplete'])
})

test('no target yields the asker or a barred session', async () => {
  const words = fc.constantFrom('export', 'old', 'salaries', 'help', 'private', 'asker', ' ', '"', '\\', 'the ', 'e')
  const target = fc.oneof(fc.string({ unit: 'binary' }), fc.string({ unit: words, maxLength: 3 }))
  const property = fc.property(target, (text) => {
    const { session, candidates = session ? [session] : [] } = resolveTarget(text, SURVEY, 'asker')
    expect(candidates.filter((entry) => !isAskable(entry) || entry.id === 'asker')).toEqual([])
  })
  await fc.assert(property, { seed: 6, numRuns: 500 })
})

test('labelled lines are read in either language', () => {
  expect(replyOf('**结论**：可以\n- Basis: the log\nMore')).toEqual({
    conclusion: '可以',
    basis: 'the log',
    uncertainty: '',
  })
  expect(replyOf('In conclusion, yes.')).toBeUndefined()
})

test('cold sessions are listed by their last message, not by when they were made or opened', async () => {
  const hive = await startHive({ config: { routingExclude: ['salary'] } })
  const [first, second] = [await hive.session('First'), await hive.session('Second')]
  await hive.session('Third')
  await hive.session('Salary talks')
  await hive.host.createAgent()
  await hive.host.prompt(first, 'More')
  await hive.restart()
  await hive.host.resumeAgent(second.id)
  const asker = await hive.session('Asker')
  const list = (args) => hive.call(asker, 'list_sessions', args)

  expect((await list()).sessions.map(({ name }) => name)).toEqual(['First', 'Third', 'Second'])
  expect(hive.host.ctx.agents.get(first.id)).toBeUndefined()
  expect((await list({ query: 'THI' })).sessions).toMatchObject([{ name: 'Third' }])
  expect((await list({ limit: 1 })).note).toContain('1 most recently active of 3')
  expect((await list({ limit: 51 })).error).toBe('invalid-argument')
})

test('the tools fit their budget, and stay but refuse when switched off', async () => {
  const hive = await startHive()
  const asker = await hive.session('Alpha')
  const { tools } = hive.host.model.requests.at(-1)
  expect(tools).toHaveLength(4)
  expect(JSON.stringify(tools).length).toBeLessThanOrEqual(3300)

  await hive.set('enabled', false)
  await hive.host.prompt(asker, 'More')
  expect(hive.host.model.requests.at(-1).tools).toEqual(tools)
  expect((await hive.call(asker, 'list_sessions')).error).toBe('swarm-disabled')
})
