import * as fc from 'fast-check'
import { render } from 'preact'
import { expect, test } from 'vitest'
import { Markdown } from '../src/index.ts'

function draw(text) {
  const element = document.createElement('div')
  render(<Markdown text={text} />, element)
  return element.firstChild
}

const SAMPLE = [
  '# Title',
  '**bold** *slanted* ~~gone~~ `a<b &amp;` \\* &lt;3 [site](https://example.com/?a=1&b=2)',
  '3. three\n   - [x] nested',
  '> quoted',
  '```js\nif (a < b) {}\n```',
  '| a | b |\n|---|--:|\n| 1 | 2 |',
].join('\n\n')

test('draws each kind of block and span', () => {
  const root = draw(SAMPLE)
  const expected = {
    h3: 'Title',
    p: 'bold slanted gone a<b &amp; * <3 site',
    strong: 'bold',
    em: 'slanted',
    del: 'gone',
    'a[href="https://example.com/?a=1&b=2"][rel~=noreferrer]': 'site',
    'ol[start="3"] ul li': '☑ nested',
    blockquote: 'quoted',
    'pre code': 'if (a < b) {}',
    'td[style*=right]': '2',
  }
  const found = Object.keys(expected).map((selector) => [selector, root.querySelector(selector)?.textContent])
  expect(Object.fromEntries(found)).toEqual(expected)
})

test.each(['<script>run()</script>', 'a <img src=x onerror=run()> b', '<div onclick="run()">\nx\n</div>'])(
  'shows HTML as text: %s',
  (text) => {
    const root = draw(text)
    expect(root.textContent).toBe(text)
    expect([...root.querySelectorAll('*')].map((node) => node.tagName)).toEqual(['P'])
  },
)

test.each([
  'javascript:run()',
  'JaVaScRiPt:run()',
  '&#106;avascript:run()',
  'data:text/html,x',
  'file:///a',
  '//a.test',
  '/api',
])('does not link to %s', (href) => expect(draw(`[label](${href})`).innerHTML).toBe('<p>label</p>'))

test('turns an image into a link', () => {
  const root = draw('![chart](https://example.com/a.png)')
  expect(root.querySelector('img')).toBeNull()
  expect(root.querySelector('a').textContent).toBe('chart')
})

test('a streamed text ends as the whole text does', () => {
  const element = document.createElement('div')
  for (let length = 0; length <= SAMPLE.length; length++) render(<Markdown text={SAMPLE.slice(0, length)} />, element)
  expect(element.firstChild.innerHTML).toBe(draw(SAMPLE).innerHTML)
})

test.each([
  ['a megabyte', 'word '.repeat(200_000)],
  ['unclosed emphasis', '*a '.repeat(30_000)],
  ['deep quotes', '>'.repeat(20_000)],
  ['deep lists', '- '.repeat(1500)],
])('loses nothing of %s', (_name, text) => expect(draw(`${text}end`).textContent).toMatch(/end$/))

test.each([
  ['an endless list item', `- ${'a line\n'.repeat(4000)}`],
  ['endless lines', '> a\nb\n'.repeat(3000)],
  ['an endless table', `a|b\n-|-\n${'a|\n'.repeat(6000)}`],
])('leaves %s as text', (_name, text) => expect(draw(text).textContent).toBe(text))

test('formats a list item that holds a long listing', () => {
  const listing = ['```', ...Array(500).fill('const total = price * quantity'), '```'].join('\n  ')
  expect(draw(`- Run this:\n  ${listing}`).querySelector('li pre')).not.toBeNull()
})

test('leaves a paragraph of endless marks as text, and still formats the next', () => {
  const root = draw(`${'*a* '.repeat(900)}\n\n**end**`)
  expect(root.querySelector('em')).toBeNull()
  expect(root.querySelector('strong').textContent).toBe('end')
})

test('no mix of syntax yields an element or a link outside the allowed ones', async () => {
  const pieces = ['<img src=x>', '<a href=', '<', '>', '![', '[', '](', ')', ']: ', 'javascript:x', 'https://a.test']
  const syntax = fc.constantFrom(...pieces, '`', '```', '*', '\n', '\n\n', '|', '- ', '&#60;', '"', ' ', 'a')
  const allowed = /^(p|h\d|a|em|strong|code|pre|ul|li|blockquote|br|hr|div|table|thead|tbody|tr|th|td)$/
  const property = fc.property(fc.array(syntax, { maxLength: 30, size: 'max' }), (parts) => {
    for (const node of draw(parts.join('')).querySelectorAll('*')) {
      expect(node.localName).toMatch(allowed)
      expect(node.getAttribute('href') ?? 'https:').toMatch(/^(https?|mailto):/)
    }
  })
  await fc.assert(property, { seed: 1, numRuns: 500 })
})
