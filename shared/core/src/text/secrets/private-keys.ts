import { looksRandom, maskSpans, type Span } from './shapes.ts'

const KIND = '[A-Z\\d ]{0,20}PRIVATE KEY(?: BLOCK)?-----'
const BEGIN = new RegExp(`-----BEGIN ${KIND}`, 'g')
/** Before a line of the body may stand a line number, a file name, quotes, or the headers of an encrypted key. */
const BODY_LINE = /(?:(?!-----)[^]){0,160}?(?<![A-Za-z\d+/])([A-Za-z\d+/]{40,}={0,2})/y
const SHORT_LINE = String.raw`(?:(?!-----)[^]){0,240}`
const END = new RegExp(`${SHORT_LINE}-----END ${KIND}`, 'y')
const SHORT_BODY = new RegExp(String.raw`(?:\s|\\[rn]){1,9}[A-Za-z\d+/=]{4,40}(?:\s|\\[rn]){1,9}-----END ${KIND}`, 'y')

/** Hides PEM and PGP private keys, whole or cut short. A header with no key after it is only talk of one. */
export function maskPrivateKeys(text: string): string {
  const spans: Span[] = []
  for (const header of text.matchAll(BEGIN)) {
    const start = header.index + header[0].length
    let end = start
    for (let line; (line = matchAt(BODY_LINE, text, end)) && (end > start || looksRandom(line[1] ?? ''));) {
      end += line[0].length
    }
    end += matchAt(end > start ? END : SHORT_BODY, text, end)?.[0].length ?? 0
    if (end > start) spans.push([header.index, end])
  }
  return maskSpans(text, spans)
}

function matchAt(sticky: RegExp, text: string, at: number): RegExpExecArray | null {
  sticky.lastIndex = at
  return sticky.exec(text)
}
