import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { receiptsFor } from '../src/advisor/receipts.ts'
import { fit } from '../src/attachments/fit.ts'
import { mentionsIn, nameOf, parseReference } from '../src/attachments/references.ts'
import { ballotOrder, countRanks, readBallot, withoutNames } from '../src/discussion/ranking.ts'
import { likeness } from '../src/memory/same-question.ts'
import { CARD_TEXT } from '../src/text/card.ts'
import { PAGE_TEXT } from '../src/text/page.ts'

test('the card and the page, which are served as one dictionary, share no key', () => {
  expect(Object.keys(CARD_TEXT.en).filter((key) => key in PAGE_TEXT.en)).toEqual([])
})

describe('file references', () => {
  test.each([
    ['src/a.ts', 'src/a.ts', undefined],
    [' src/a.ts:12-40 ', 'src/a.ts', { from: 12, to: 40 }],
    ['a.ts:7', 'a.ts', { from: 7, to: 7 }],
    ['a.ts:7-', 'a.ts', { from: 7 }],
    ['a.ts#L3-L9', 'a.ts', { from: 3, to: 9 }],
    [String.raw`C:\my work\a.ts:1-2`, String.raw`C:\my work\a.ts`, { from: 1, to: 2 }],
  ])('reads %s', (written, path, range) => {
    const reference = parseReference(written)
    expect(reference).toEqual({ path, range })
    expect(parseReference(nameOf(reference))).toEqual(reference)
  })

  test.each([
    ['Is @src/a.ts right, or (@b.ts:3-9)?', ['src/a.ts', 'b.ts:3-9']],
    ['See @"my notes/plan b.md":2-4 and @Makefile.', ['my notes/plan b.md:2-4', 'Makefile']],
    ['看看@src/订单.ts:10-20有没有问题，还有@文档/说明.md。', ['src/订单.ts:10-20', '文档/说明.md']],
    ['Mail ann@example.com about `@decorator` and pkg@1.2', []],
  ])('finds the mentions in %s', (question, mentions) => {
    expect(mentionsIn(question)).toEqual(mentions)
  })
})

describe('fitting files', () => {
  const file = (name, lines) => ({ name, lines, text: Array(lines).fill('x'.repeat(99)).join('\n') })

  test('a long file does not crowd out the short ones after it, and is cut at a line', () => {
    const [long, short] = fit([file('long', 100), file('short', 10)], 3000)
    expect(short).toEqual(file('short', 10))
    expect(long.text).toBe(file('long', 20).text)
    expect(long.note.en).toBe('Only the first 20 of its 100 lines fit.')
  })

  test('whatever the sizes, the room is kept and every loss has a note', async () => {
    const property = fc.property(fc.array(fc.integer({ min: 1, max: 300 })), fc.nat(40_000), (sizes, room) => {
      const files = sizes.map((lines, index) => file(String(index), lines))
      const fitted = fit(files, room)
      expect(fitted.reduce((sum, { text }) => sum + text.length, 0)).toBeLessThanOrEqual(room)
      expect(fitted.map(({ note }) => !note)).toEqual(fitted.map(({ text }, index) => text === files[index].text))
    })
    await fc.assert(property, { seed: 1 })
  })
})

describe('whether two questions are the same', () => {
  test.each([
    ['Should two processes share one SQLite file?', '  should two processes  share one sqlite file '],
    ['@advisors Is it safe to retry, please?', 'Is it safe to retry?'],
    ['Why doesn’t the lock hold?', 'Why does not the lock hold?'],
    ['请问，两个进程可以共用一个SQLite文件吗？', '两个进程可以共用一个 SQLite 文件吗?'],
    ['超时设为３０秒合适吗？谢谢！', '超时设为 30 秒合适吗'],
  ])('same: %s', (a, b) => {
    expect([likeness(a, b), likeness(b, a)]).toEqual(['same', 'same'])
  })

  test.each([
    ['Is a pool of 10 connections enough for the API?', 'Is a pool of 100 connections enough for the API?'],
    ['Is a timeout of 1.5 seconds enough here?', 'Is a timeout of 15 seconds enough here?'],
    ['Is an offset of -1 valid for this index?', 'Is an offset of 1 valid for this index?'],
    ['Should we keep the orders table in Postgres?', 'Should we keep the orders table in MySQL?'],
    ['Should we retry a failed payment?', 'Should we not retry a failed payment?'],
    ['Should we move from Redis to Postgres?', 'Should we move from Postgres to Redis?'],
    ['Is the check a < b right for this sort?', 'Is the check a <= b right for this sort?'],
    ['Is the guard !ready right in this loop?', 'Is the guard ready right in this loop?'],
    ['Is C++ a good fit for the parser?', 'Is C a good fit for the parser?'],
    ['Is 100 Mb enough for the nightly upload?', 'Is 100 MB enough for the nightly upload?'],
    ['Is chmod -R safe on this folder?', 'Is chmod -r safe on this folder?'],
    ['Should the API expose `User` to clients?', 'Should the API expose `user` to clients?'],
    ['Right?\n```\nif a:\n  b()\n  c()\n```', 'Right?\n```\nif a:\n  b()\nc()\n```'],
    ['支付失败后应该重试吗？', '支付失败后不应该重试吗？'],
    ['连接池设为十个够用吗？', '连接池设为二十个够用吗？'],
    ['订单表应该放在北京机房吗？', '订单表应该放在上海机房吗？'],
  ])('only similar: %s', (a, b) => {
    expect([likeness(a, b), likeness(b, a)]).toEqual(['similar', 'similar'])
  })

  test.each([
    ['Should we retry a failed payment?', 'Should we shard the orders table?'],
    ['支付失败后应该重试吗？', '订单表应该分库吗？'],
    ['?', '!'],
  ])('different: %s', (a, b) => {
    expect(likeness(a, b)).toBe('different')
  })
})

describe('blind ranking', () => {
  const shown = ['ann', 'bob', 'cy']

  test.each([
    ['A is vague, and I like C.\nRANKING: C > A > B', ['cy', 'ann', 'bob']],
    ['**Ranking:** Answer B, Answer C', ['bob', 'cy', 'ann']],
    ['RANKING:\n1. B is better than A\n2. C\n3. A', ['bob', 'cy', 'ann']],
    ['理由略。\n排名：B＞A＞C', ['bob', 'ann', 'cy']],
    ['So: C > B > A', ['cy', 'bob', 'ann']],
    ['RANKING: A = B > C', undefined],
    ['RANKING: A > A > B', undefined],
    ['RANKING: A > B > D', undefined],
    ['RANKING: B', undefined],
    ['A good point from B and C.', undefined],
  ])('reads %j', (reply, ranking) => {
    expect(readBallot(reply, shown)).toEqual(ranking)
  })

  test('no advisor sees its own answer, and no answer is favoured by its place', () => {
    const all = [...shown, 'dee']
    const orders = Array.from({ length: 600 }, (_, run) => ballotOrder(String(run), 'dee', all))
    expect(new Set(orders.map((order) => order.toSorted().join()))).toEqual(new Set([shown.join()]))
    for (const id of shown) expect(orders.filter(([first]) => first === id).length).toBeGreaterThan(160)
    expect(
      orders.some((order, run) => order.indexOf('ann') !== ballotOrder(String(run), 'cy', all).indexOf('ann')),
    ).toBe(true)
  })

  test('counts mean ranks, and equal means share a place', () => {
    const places = (ballots) => countRanks(ballots).map(({ advisorId, place, mean }) => `${place} ${advisorId} ${mean}`)
    expect(
      places([
        ['b', 'c'],
        ['a', 'c'],
        ['b', 'a'],
      ]),
    ).toEqual(['1 b 1', '2 a 1.5', '3 c 2'])
    expect(
      places([
        ['b', 'c'],
        ['c', 'a'],
        ['a', 'b'],
      ]),
    ).toEqual(['1 b 1.5', '1 c 1.5', '1 a 1.5'])
  })

  test('hides names, and no word that only holds one', () => {
    expect(withoutNames('As Ann (gpt-4.1), I say Annual. 我是质疑者。', ['Ann', 'gpt-4.1', '质疑者'])).toBe(
      'As [an advisor] ([an advisor]), I say Annual. 我是[an advisor]。',
    )
  })
})

describe('receipts', () => {
  const text = '1: const retries = readLimit(config)\n2: // 失败后最多重试三次\n3: if (attempt > retries) throw error'
  const quotable = { sources: [{ where: 'retry.ts', text }], prose: ['Should we retry a failed payment?'], earlier: [] }
  const verdicts = (answer, more) =>
    receiptsFor(answer, { ...quotable, ...more }).map(({ foundIn }) => foundIn ?? 'not found')

  test.each([
    ['> if (attempt > retries) throw error\n\nis off by one.', ['retry.ts']],
    ['> `const retries = readLimit(config)` — retry.ts:1', ['retry.ts']],
    ['> retry.ts:1: const retries = readLimit(config)\n> ...\n> if (attempt > retries) throw error', ['retry.ts']],
    ['> const retries = readLimit(config)\n> return 0', ['not found']],
    ['> if (attempt >= retries) throw error', ['not found']],
    ['retry.ts says "never retry a payment", and line 1 reads `readLimit(config)`.', ['not found', 'retry.ts']],
    ['The file has:\n\n```ts\nconst retries = Infinity\n```', ['not found']],
    ['注释写着“失败后最多重试三次”，而文件里写道「失败后永远不再重试」。', ['retry.ts', 'not found']],
  ])('checks %j', (answer, expected) => {
    expect(verdicts(answer)).toEqual(expected)
  })

  test.each([
    'Write this in retry.ts:\n```ts\nif (attempt >= retries) throw error\n```',
    'Change line 3 so that the file reads `attempt >= retries`.',
    'Use `exponentialBackoff(attempt)`, the "industry standard approach".',
    '> Should we retry a failed payment?\n\nYes.',
    '> **Note:** payments need an idempotency key.',
    '> retry',
  ])('leaves alone %j', (answer) => {
    expect(verdicts(answer)).toEqual([])
  })

  test('an invented quote is not made real by another advisor repeating it', () => {
    const answer = '> const retries = Infinity'
    expect(verdicts(answer, { prose: [answer], earlier: receiptsFor(answer, quotable) })).toEqual(['not found'])
  })
})
