import * as fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { passagesOf } from '../../src/routing/document.ts'
import { beginningOf, splitPassages } from '../../src/routing/passages.ts'
import { queryTermsOf } from '../../src/routing/query.ts'
import { MAX_PASSAGES } from '../../src/routing/rows.ts'
import { fileTermsOf, termsOf } from '../../src/routing/terms.ts'

const said = (text, origin = 'conversation') => ({ origin, text })
const phrasesOf = (terms) => terms.map(({ phrase }) => phrase.join(' '))

describe('terms', () => {
  it.each([
    ['What is the Cache for?', ['cache']],
    ['parseHTTPHeader', ['parsehttpheader', 'parse', 'http', 'header']],
    ['__parse_http_header', ['parsehttpheader', 'parse', 'http', 'header']],
    ['用Ｒｅｄｉｓ做缓存', ['用', 'redis', '做', '缓', '存', '做缓', '缓存']],
    ['サーバ', ['サ', 'ー', 'バ', 'サー', 'ーバ']],
    ['Größe ошибки', ['größe', 'ошибки']],
    [`digest ${'f'.repeat(65)}`, ['digest']],
  ])('of %s', (text, terms) => {
    expect(termsOf(text)).toEqual(terms)
  })

  it('never hold anything that could end a quoted phrase', async () => {
    const property = fc.property(fc.string({ unit: 'binary' }), (text) => {
      for (const term of [...termsOf(`${text}"x`), ...fileTermsOf(`${text}.ts`)])
        expect(term).toMatch(/^[^\s"\p{Cc}]+$/u)
    })
    await fc.assert(property, { seed: 1 })
  })

  it.each([
    ['see src/api/user-list.test.ts:12:5.', ['userlisttestts0', 'apiuserlisttestts0']],
    ['C:\\app\\Main.cs', ['maincs0', 'appmaincs0']],
    ['改了main.py这个文件', ['mainpy0']],
    ['version 1.2 of node.js/docs', []],
  ])('name each file in %s', (text, terms) => {
    expect(fileTermsOf(text)).toEqual(terms)
  })

  it.each([
    ['rate limit of the 网关是什么', ['rate', 'limit', 'rate limit', '网', '关', '是', '网关', '关是']],
    ['Who has seen the timeout?', ['timeout']],
    ['Who deployed?', ['deployed']],
    ['谁改过这个 Makefile', ['makefile']],
  ])('of the question %s pair up neighbours, and leave out the asking', (question, phrases) => {
    expect(phrasesOf(queryTermsOf(question))).toEqual(phrases)
  })

  it.each([
    ['Please explain the difference between mutex and semaphore', 'mutex', 'explain'],
    ['Explain use_cache', 'use', 'explain'],
    ['请问请求的原理', '请求', '原理'],
    ['文件描述符的区别', '描述', '区别'],
    ['超时的原因', '时', '因'],
    ['Redis 的持久化', 'redis', '持久'],
  ])('of the question %s weigh %s above %s', (question, topic, lesser) => {
    const weights = new Map(queryTermsOf(question).map(({ phrase, weight }) => [phrase.join(' '), weight]))
    expect(weights.get(topic)).toBeGreaterThan(weights.get(lesser))
  })

  it('of a question are volatile where another run would differ', () => {
    const terms = queryTermsOf('TS2345 in /tmp/build-8/app.ts line 12 at 0x7f3a after 35ms')
    const lasting = terms.filter(({ kind, phrase }) => kind !== 'volatile' && phrase.length === 1)
    expect(phrasesOf(lasting)).toEqual(['ts2345', 'app', 'ts', 'line', 'appts0'])
  })

  it('of a long question are bounded', () => {
    expect(queryTermsOf(Array.from({ length: 500 }, (_, index) => `word${index}`).join(' '))).toHaveLength(128)
  })
})

describe('passages', () => {
  it('are short, and together lose nothing but spacing', async () => {
    const text = fc.array(fc.oneof(fc.lorem(), fc.constantFrom('。', '\n', '😀', '字'.repeat(450))), { size: 'large' })
    const property = fc.property(text, (parts) => {
      const passages = splitPassages(parts.map((part) => said(part))).map((passage) => passage.text)
      expect(passages.join('').replace(/\s/g, '')).toBe(parts.join('').replace(/\s/g, ''))
      expect(passages.filter((passage) => [...passage].length > 401 || !passage.isWellFormed())).toEqual([])
    })
    await fc.assert(property, { seed: 1 })
  })

  it('join short messages of one origin only', () => {
    expect(splitPassages([said('a'), said('b'), said('c', 'opinion')])).toEqual([said('a b'), said('c', 'opinion')])
  })

  it('of a huge session keep its opening and its end, and fit its range of row ids', () => {
    const messages = Array.from({ length: 17_000 }, (_, index) => said(`${index} ${'x '.repeat(105)}`))
    const { prose } = passagesOf({ messages })
    expect(prose[1].text).toMatch(/^0 /)
    expect(prose.at(-1).text).toMatch(/^16999 /)
    expect(prose).toHaveLength(MAX_PASSAGES)
  })

  it('are never cut in the middle of a credential', () => {
    expect(beginningOf(`use sk-${'a1'.repeat(20)} here`, 16)).toBe('use')
  })
})
