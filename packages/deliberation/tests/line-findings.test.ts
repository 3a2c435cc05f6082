import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { changeOf, linesOf } from '@dsh-confer/core/turn'
import { gitRepository, removeDir, tempDir } from '@dsh-confer/testkit'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test } from 'vitest'
import { checkClaims } from '../src/changes/findings.ts'
import { currentLine } from '../src/changes/fingerprint.ts'
import { mergeFindings } from '../src/changes/merge.ts'
import { fencedDiff } from '../src/changes/prompt.ts'
import { readClaims } from '../src/changes/read-claims.ts'
import { lineReader } from '../src/changes/read-lines.ts'
import { splitChange } from '../src/changes/split.ts'

const numbered = (count, name = 'value') => Array.from({ length: count }, (_, index) => `${name}_${index + 1} = 0`)
const BEFORE = [...numbered(20), 'size = abs(value)', 'return size', ...numbered(20, 'other'), 'return size', '']
const AFTER = BEFORE.with(20, 'size = value')
const FILES = { 'src/a.py': AFTER, 'caller.py': ['import a', 'print(a.size(-1))'] }
const CHANGE = [changeOf('src/a.py', BEFORE.join('\n'), AFTER.join('\n'))]
const CLAIM = { path: 'src/a.py', line: 3, quote: 'size = value', text: 'Wrong.', shownBy: '', confidence: 90 }

const checked = async (claim, change = CHANGE, files = FILES) =>
  (await checkClaims([{ ...CLAIM, ...claim }], change, async (path) => files[path]))[0]

describe('a quote', () => {
  test.each([
    ['an added line', {}, 21],
    ['a removed line', { quote: 'size = abs(value)' }, 21],
    ['a line with its margin', { quote: '   21 +size = value' }, 21],
    ['a line in backticks, spaced otherwise', { quote: '`size=value`' }, 21],
    ['two lines of the new text', { quote: 'value_20 = 0\nsize = value' }, 20],
    ['two lines of the old text', { quote: 'size = abs(value)\nreturn size' }, 21],
    ['both sides of the diff', { quote: '-size = abs(value)\n+size = value' }, 21],
    ["a file with git's prefix", { path: 'b/src/a.py' }, 21],
    ['a file by its name alone', { path: 'a.py' }, 21],
    ['the wrong file', { path: 'caller.py' }, 21],
  ])('of %s puts the finding on its line', async (_name, claim, line) => {
    expect(await checked(claim)).toMatchObject({ path: 'src/a.py', line, foundIn: 'diff', severity: 'serious' })
  })

  test('is found in a file that did not change', async () => {
    expect(await checked({ path: 'caller.py', quote: 'a.size(-1)' })).toMatchObject({ line: 2, foundIn: 'file' })
  })

  test('that occurs twice is taken where the reviewer pointed, in the diff or not', async () => {
    expect(await checked({ quote: 'return size', line: 20 })).toMatchObject({ line: 22, foundIn: 'diff' })
    expect(await checked({ quote: 'return size', line: 43 })).toMatchObject({ line: 43, foundIn: 'file' })
  })

  test.each([
    ['i <= n', 'for (; i <= n; i++) {'],
    ['n -= 1', '  n -= 1'],
    ['i++', '  i++'],
  ])('as short as %j is found in %j', async (quote, line) => {
    const change = [changeOf('src/a.py', undefined, `start()\n${line}\n`)]
    expect(await checked({ quote }, change, {})).toMatchObject({ line: 2, severity: 'serious' })
  })

  test.each(['}', 'if', 'i++', '(i)'])('as common as %j shows nothing', async (quote) => {
    const change = [changeOf('src/a.py', undefined, 'if (i) f(i++)\n}\n')]
    expect(await checked({ quote }, change, {})).toMatchObject({ lowered: true })
  })

  test.each(['size = -value', 'size = val', '= 0', ''])('%j lowers the finding', async (quote) => {
    const finding = await checked({ quote })
    expect(finding).toMatchObject({ severity: 'possible', lowered: true })
    expect(finding.foundIn).toBeUndefined()
  })
})

test("the reviewer's confidence decides whether a finding is serious, possible or not shown", async () => {
  const severities = await Promise.all(
    [90, 35, 10].map(async (confidence) => (await checked({ confidence }))?.severity),
  )
  expect(severities).toEqual(['serious', 'possible', undefined])
})

test('a finding follows its lines when they move, and says when they have changed', async () => {
  const finding = await checked({})
  expect(currentLine(finding, AFTER)).toBe(21)
  expect(currentLine(finding, ['import math', ...AFTER])).toBe(22)
  expect(currentLine(finding, BEFORE)).toBeUndefined()
  expect(currentLine(finding, AFTER.toSpliced(21, 0, 'size = abs(size)'))).toBeUndefined()
  expect(currentLine(finding, undefined)).toBeUndefined()
})

test.each([
  ['the end of a file', numbered(5)],
  ['a whole file', undefined],
])('a finding on the removal of %s knows when it is put back', async (_name, left) => {
  const whole = numbered(30)
  const change = [changeOf('t.py', `${whole.join('\n')}\n`, left && `${left.join('\n')}\n`)]
  const now = left && [...left, '']
  const finding = await checked({ path: 't.py', quote: 'value_15 = 0' }, change, { 't.py': now })
  expect(currentLine(finding, now)).toBe(left ? 6 : 1)
  expect(currentLine(finding, [...whole, ''])).toBeUndefined()
})

test('a reviewer cannot have a file outside the workspace read', async () => {
  const folder = tempDir()
  onTestFinished(() => removeDir(folder))
  const { root } = gitRepository(join(folder, 'work'), { 'a.txt': 'one\r\ntwo' })
  for (const name of ['private.txt', 'changed.txt']) writeFileSync(join(folder, name), name)
  symlinkSync('../private.txt', join(root, 'link'))
  const paths = ['a.txt', '../changed.txt', '../private.txt', join(folder, 'private.txt'), 'link', '.', 'none']
  const read = await Promise.all(paths.map(lineReader(root, ['../changed.txt', 'link'])))
  expect(read.filter(Boolean)).toEqual([['one', 'two'], ['changed.txt']])
})

describe('a reply', () => {
  test('may reason about code first, and write its numbers loosely', () => {
    const item = { file: 'a.py', line: '12-14', quote: 'x = {', problem: 'Wrong.', shown_by: 'f(0)', confidence: '80%' }
    const findings = [{ problem: 'Vague.', confidence: 'high' }, item, { ...item, confidence: 0.9 }]
    const { value } = readClaims(`It builds {"a": 1 and never closes it.\n${JSON.stringify({ findings })}`)
    expect(value.map(({ line, confidence }) => [line, confidence])).toEqual([
      [12, 90],
      [12, 80],
      [1, 40],
    ])
  })

  const found = JSON.stringify({ findings: [{ problem: 'Wrong.', confidence: 1 }] })
  const NOTHING = '{"findings":[]}'

  test('that grades from 0 to 1 is sure at 1', () => {
    expect(readClaims(found).value).toMatchObject([{ confidence: 100 }])
  })

  test.each([
    ['a clean review', `a.py:\n${found}\nb.py:\n${NOTHING}`],
    ['other findings', `${found}\n${found.replace('Wrong.', 'Unsafe.')}`],
  ])('loses no findings to %s after them', (_name, reply) => {
    expect(readClaims(reply).failure.message).toBe('The reply has several different answers.')
  })

  test.each([
    ['itself', `${found}\n${found}`, 1],
    ['the form', `{"findings":[{"file":"...","problem":"...","confidence":0}]}\n${found}`, 1],
    ['an empty draft', `${NOTHING} But wait.\n${found}`, 1],
    ['thinking', `Perhaps ${found}. No.\n</think>\n\n${NOTHING}`, 0],
  ])('may come after %s', (_name, reply, count) => expect(readClaims(reply).value).toHaveLength(count))

  test.each(['Looks fine.', '{"findings":"none"}', '{"findings":[{"file":"a.py"}]}', '{"findings":[{"problem":"Cut'])(
    '%j is unreadable, and not a clean review',
    (reply) => expect(readClaims(reply)).toMatchObject({ failure: { cause: 'unreadable' } }),
  )
})

test('the same finding from two branches shows once, and another on its line stays', async () => {
  const texts = [
    ['Dropping abs() makes negative sizes pick the wrong unit.', 70],
    ['Without abs(), negative sizes get the wrong unit.', 90],
    ['A string is no longer refused.', 40],
    ['去掉 abs() 后，负数会选错单位。', 65],
    ['没有 abs()，负数的单位会选错。', 61],
  ]
  const findings = await Promise.all(texts.map(([text, confidence]) => checked({ text, confidence })))
  const merged = findings.reduce((kept, finding) => mergeFindings([finding], kept), [])
  expect(merged.map(({ confidence }) => confidence)).toEqual([90, 65, 40])
})

test('two findings of one branch both stay, however alike their words, unless one repeats the other', async () => {
  const texts = ['A negative size is no longer scaled.', 'A string size is no longer refused.']
  const findings = await Promise.all([...texts, texts[0]].map((text) => checked({ text })))
  expect(mergeFindings(findings).map(({ text }) => text)).toEqual(texts)
})

describe('splitting', () => {
  const added = (path, lines) => changeOf(path, undefined, `${numbered(lines).join('\n')}\n`)
  const pathsOf = ({ shares }) => shares.map((files) => files.map(({ path }) => path))

  test('a small change stays whole, and a lock file is only named', () => {
    const split = splitChange([added('a.ts', 50), added('yarn.lock', 50), added('b.ts', 50)], {
      branches: 3,
      charsEach: 1e5,
    })
    expect(pathsOf(split)).toEqual([['a.ts', 'b.ts']])
    expect(split.skipped).toEqual([{ path: 'yarn.lock', reason: 'lock' }])
  })

  test('prose is left out before code', () => {
    const split = splitChange(
      ['a.md', 'b.ts', 'c.ts'].map((path) => added(path, 100)),
      { branches: 2, charsEach: 3000 },
    )
    expect(pathsOf(split)).toEqual([['b.ts'], ['c.ts']])
    expect(split.skipped).toEqual([{ path: 'a.md', reason: 'over-limit' }])
  })

  test('within any limits, each line is sent once under its own number, or its file is listed', async () => {
    const sizes = fc.array(fc.integer({ min: 1, max: 700 }), { maxLength: 6 })
    const limits = fc.record({
      branches: fc.integer({ min: 1, max: 4 }),
      charsEach: fc.integer({ min: 1000, max: 20_000 }),
    })
    const property = fc.property(sizes, limits, (lengths, limit) => {
      const files = lengths.map((length, index) => added(`${index}.ts`, length))
      const { shares, skipped } = splitChange(files, limit)
      expect(shares.length).toBeLessThanOrEqual(limit.branches)
      for (const share of shares) expect(share.map(fencedDiff).join('').length).toBeLessThanOrEqual(limit.charsEach)
      for (const { path, added: count } of files) {
        const sent = shares.flat().flatMap((piece) => (piece.path === path ? piece.hunks.flatMap(linesOf) : []))
        expect(sent.every(({ number, text }) => text === `value_${number} = 0`)).toBe(true)
        const expected =
          sent.length === count ? undefined : { path, reason: 'over-limit', partly: sent.length > 0 || undefined }
        expect(skipped.find((each) => each.path === path)).toEqual(expected)
      }
    })
    await fc.assert(property, { seed: 15, numRuns: 40 })
  })
})
