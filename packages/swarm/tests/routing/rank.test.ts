import { describe, expect, it } from 'vitest'
import { lookUp } from '../../src/routing/look-up.ts'
import { findNamed } from '../../src/routing/names.ts'
import { rank } from '../../src/routing/rank.ts'
import { rowOf } from '../../src/routing/rows.ts'
import { scoreProse } from '../../src/routing/score-prose.ts'
import { idsOf } from './fixture.ts'

const DAY = 24 * 60 * 60 * 1000
const now = 1000 * DAY

function ranked(question, sessions, limit = 8) {
  const evidence = () => ({ terms: ['word'], excerpt: { origin: 'conversation', text: 'text' } })
  const matches = sessions
    .filter(({ score }) => score)
    .map(({ id, score, size = 1 }) => [id, { prose: score, work: 0, length: size, evidence }])
  return rank({ phrasings: [question], sessions, limit, now }, [{ phrasing: question, matches: new Map(matches) }])
}

it.each([
  [['one'], 0.17, true],
  [['one', 'two', 'three'], 0.17, false],
  [['one', 'two', 'three'], 0.3, true],
  [['one', '二', '三'], 0.17, true],
])('more phrasings in one script need a better match: %j, covering %d', (phrasings, coverage, fits) => {
  const match = { prose: coverage, work: 0, length: 1, evidence: () => ({ terms: [] }) }
  const searches = phrasings.map((phrasing) => ({
    phrasing,
    matches: new Map(phrasing === 'one' ? [['a', match]] : []),
  }))
  expect(rank({ phrasings, sessions: [{ id: 'a' }], limit: 1, now }, searches).fits).toBe(fits)
})

it('phrasings that agree need no better match than one alone', () => {
  const matches = new Map([['a', { prose: 0.17, work: 0, length: 1, evidence: () => ({ terms: [] }) }]])
  const phrasings = ['one', 'two', 'three']
  const searches = phrasings.map((phrasing) => ({ phrasing, matches }))
  expect(rank({ phrasings, sessions: [{ id: 'a' }], limit: 1, now }, searches).fits).toBe(true)
})

describe('a question names', () => {
  const sessions = [
    { id: 'role', roleName: 'DBA' },
    { id: 'title', title: 'Fix login redirect' },
    { id: 'short-title', title: 'Test' },
    { id: 'no-words', title: '???', cwd: '/' },
    { id: 'parent', cwd: '/repos/app' },
    { id: 'child', cwd: '/repos/app/server/' },
    { id: 'windows', cwd: 'I:\\项目\\极简遥控器' },
  ]

  it.each([
    ['What does the dba think?', ['role']],
    ['How did "fix login redirect" end?', ['title']],
    ['Ask the test session', ['short-title']],
    ['What changed in /repos/app?', ['parent']],
    ['What changed in /repos/app/server?', ['child']],
    ['Is the server project on Node 24?', ['child']],
    ['极简遥控器做到哪一步了', ['windows']],
    ['问一下server进展', ['child']],
    ['What is in i:/项目/极简遥控器 now?', ['windows']],
    ['Which test makes the server hang?', []],
    ['Who gave feedback?', []],
    ['???', []],
  ])('%s', (question, ids) => {
    expect([...findNamed(question, sessions).keys()]).toEqual(ids)
  })
})

describe('rank', () => {
  it('puts roles, titles and directories ahead of any content, each with its reason', () => {
    const { fits, candidates } = ranked('Ask the DBA about slow exports in /repos/shop', [
      { id: 'content', score: 0.9, running: true },
      { id: 'directory', cwd: '/repos/shop', score: 0.5 },
      { id: 'title', title: 'Slow exports' },
      { id: 'role', roleName: 'DBA' },
      { id: 'unrelated', running: true },
    ])
    expect(fits).toBe(true)
    expect(candidates).toMatchObject([
      { sessionId: 'role', reason: { kind: 'role', name: 'DBA' }, score: 0, excerpt: '' },
      { sessionId: 'title', reason: { kind: 'title', name: 'Slow exports' }, score: 0, excerpt: '' },
      { sessionId: 'directory', reason: { kind: 'directory', name: '/repos/shop' }, score: 0.5, excerpt: 'text' },
      { sessionId: 'content', reason: { kind: 'content', terms: ['word'] }, score: 0.9, excerpt: 'text' },
    ])
  })

  it('settles near ties by running state, recency and size, but lets clearly better content win', () => {
    const old = now - 90 * DAY
    const result = ranked('anything', [
      { id: 'small', score: 0.5, updatedAt: old },
      { id: 'large', score: 0.5, updatedAt: old, size: 9 },
      { id: 'recent', score: 0.495, updatedAt: now - DAY },
      { id: 'running', score: 0.49, updatedAt: old, running: true },
      { id: 'better', score: 0.6, updatedAt: old },
    ])
    expect(idsOf(result)).toEqual(['better', 'running', 'recent', 'large', 'small'])
  })

  it('proposes the active sessions of a directory before its many stale ones', () => {
    const sessions = Array.from({ length: 41 }, (_, index) => ({
      id: index < 33 ? `stale-${index}` : `active-${index}`,
      cwd: '/repos/shop',
      updatedAt: index < 33 ? now - 60 * DAY : now,
    }))
    expect(idsOf(ranked('Where is /repos/shop?', sessions))).toEqual(sessions.slice(33).map(({ id }) => id))
  })

  it('says that none fits when the nearest session covers little of the question', () => {
    const result = ranked('anything', [{ id: 'faint', score: 0.05 }])
    expect(result).toMatchObject({ fits: false, candidates: [{ sessionId: 'faint' }] })
  })
})

describe('content scores', () => {
  const sessions = [1, 2].map((key) => ({ key, prose: 10 }))
  const term = (...places) => ({ weight: 1, rows: places.map(([key, position]) => rowOf(key, position, 0)) })

  it('prefer terms that stand together, and quote that passage', () => {
    const scores = scoreProse(sessions, [term([1, 2], [2, 4]), term([1, 8], [2, 4])])
    expect(scores.get(2).score).toBeGreaterThan(scores.get(1).score)
    expect(scores.get(2).bestRow).toBe(rowOf(2, 4, 0))
  })

  it('fall when the question has terms that nobody knows', () => {
    const known = scoreProse(sessions, [term([1, 2])])
    const diluted = scoreProse(sessions, [term([1, 2]), term(), term()])
    expect(diluted.get(1).score).toBeLessThan(known.get(1).score / 2)
  })
})

describe('a look-up in a large index', () => {
  const rowsWith = ([count], limit) =>
    Array.from({ length: Math.min(Number(count), limit) }, (_, index) => Math.floor((index * 1e6) / Number(count)))
  const found = (terms) =>
    lookUp(
      { rowsWith },
      terms.map((term) => ({ phrase: [term] })),
    ).map(({ rows }) => rows.length)

  it('reads a common term whole when it can, and otherwise leaves out the commonest', () => {
    expect(found(['15000'])).toEqual([15_000])
    expect(found(['15000', '9000', '3', '0', '4000'])).toEqual([9000, 3, 0, 4000])
  })
})
