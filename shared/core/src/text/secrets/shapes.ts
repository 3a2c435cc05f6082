export const MASK = '[masked]'

/** Enough of a value to tell what it is. */
const SAMPLE = 64
const PIECES = /[A-Z]?[a-z]+|[A-Z]+(?![a-z])|\d+/g
const NO_WORD = /^[^aeiouy]*$|[^aeiouy]{5}|q[^ul]|j[^aeious]/i
/** Letters beside digits, or capitals that start no word. */
const MIXED = /[A-Za-z]\d|\d[A-Za-z]|[a-z][A-Z][a-z]?[A-Z]/
const HEX = /(?<![a-z])(?=[a-f]*\d)(?=\d*[a-f])[\da-f]{12}/i

/** Whether a value was generated, not written: too little of it reads as words. */
export function looksRandom(value: string): boolean {
  const sample = value.slice(0, SAMPLE)
  if (HEX.test(sample)) return true
  if (!/[a-z\d]{8}/i.test(sample) || !MIXED.test(sample)) return false
  let balance = 0
  for (const piece of sample.match(PIECES) ?? []) {
    balance += piece.length < 3 || NO_WORD.test(piece) ? piece.length * 1.5 : -piece.length
  }
  return balance > 0
}

const TEMPLATE = /^(?:[<[{(]|[$%@#!]?[{(]|\$[a-z_][\w.:>-]*$|%\w+%?$)|\$\{|\{\{|#\{|\*{3}|x{6}|\.{3}|…/i
const LOCATION =
  /^(?:[.~]{1,2}\/|\/(?:[a-z_.-]{3,}|Users)(?:\/|$)|[A-Z]:\\|[a-z]+:\/\/)|\.(?:pem|key|json|txt|jks|p12)$/
const VERSION = /^(?:npm:|workspace:)?[~^>=v]{0,2}\d+\.[\dx]+/
const KEYWORD = /^(?:true|false|null|none|undefined|string|required|optional|include|same-origin|masked|redacted)$/i
const ABOUT_SECRETS = /pass|pwd|secret|key|token|your|example|placeholder/i

/** Whether a value only stands for a secret: a variable, a template, a path, or a name such as `db.password`. */
export function standsIn(value: string): boolean {
  if (TEMPLATE.test(value) || LOCATION.test(value) || VERSION.test(value) || KEYWORD.test(value)) return true
  return ABOUT_SECRETS.test(value) && /^[a-z_.:/-]+\d?$/i.test(value)
}

export type Span = readonly [start: number, end: number]

/** Replaces each span with the mask. Spans that overlap become one. */
export function maskSpans(text: string, spans: readonly Span[]): string {
  let masked = ''
  let done = 0
  for (const [start, end] of spans.toSorted(([a], [b]) => a - b)) {
    if (start >= done) masked += text.slice(done, start) + MASK
    done = Math.max(done, end)
  }
  return masked + text.slice(done)
}
