import { stripVTControlCharacters } from 'node:util'
import { occurrences } from '../text/occurrences.ts'
import { plainForm } from '../text/plain-form.ts'
import type { Claim, Evidence, Finding, FindingKind, Packet, QuoteOrigin } from './types.ts'

/** A human's message, a tool call or a result that a finding's author saw. Never a model's prose, nor our prompt. */
export interface QuoteSource<Where = QuoteOrigin> {
  where: Where
  text: string
  /** What the author saw, if that was shortened. A quote must be in both, so our own marks never count. */
  shown?: string
}

/** Before each line, from `read`, the host's `grep`, `str_replace_editor`, `cat -n`, and `grep -n` with its context. */
const LINE_NUMBERS = /^(?:Line \d+:| {0,8}\d+(?:[:\t-]| {2})|[^\s:]{1,200}:\d+:|[^\s:]{1,200}?\.\w{1,8}-\d+-)/gm
const JSON_ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g
/** What the agent wrote or ran backs these. It is no receipt for what is true. */
const ABOUT_WHAT_WAS_DONE: FindingKind[] = ['possible_error', 'observation', 'suggestion']
/** The rest of "non-zero exit code" or of "3/10 tests passed" says something else. */
const TURNS_THE_SENSE = /(?:\b(?:non?|not|un)-|\d\/)$/i
const WRAPPING = /^(?:["'` ]|\.{3}){1,6}|(?:["'` ]|\.{3}){1,6}$/g

/**
 * Where a quote is from. It must start and end where words and numbers do. Spacing, colours, the style of quotation
 * marks and a listing's line numbers may differ.
 */
export function findQuote<Where>(
  quote: string,
  sources: readonly QuoteSource<Where>[],
): QuoteSource<Where> | undefined {
  if (isTrivial(quote)) return undefined
  const wanted = unwrapped(quote)
  const has = (source: string) => {
    const text = normalized(source)
    return [...occurrences(text, wanted)].some((at) => !TURNS_THE_SENSE.test(text.slice(Math.max(0, at - 5), at)))
  }
  const holds = (text: string) => has(text) || has(text.replaceAll(LINE_NUMBERS, ''))
  return sources.findLast(({ text, shown }) => holds(shown ?? text) && (shown === undefined || holds(text)))
}

/** Whether almost any text would hold a quote. A figure or an operator makes even a short one particular. */
function isTrivial(quote: string): boolean {
  const text = unwrapped(quote)
  // A Chinese character is a word, and says as much as two letters.
  const words = text.replaceAll(/\p{Script=Han}/gu, ' xx ').match(/[\p{L}\p{N}]+/gu) ?? []
  const letters = words.join('').length
  if (words.length < 2) return letters < 10
  return /[\d=<>+*/%&|([]/.test(text) ? text.length < 5 : letters < 8
}

/** Marks each quote as found or not, and lowers `certain` where none was found. */
export function checkReceipts(packet: Packet<Claim>, sources: readonly QuoteSource[]): Packet {
  if (packet.status === 'no_update') return packet
  return { ...packet, items: packet.items.map((claim) => checked(claim, sources)) }
}

function checked({ evidence, ...claim }: Claim, sources: readonly QuoteSource[]): Finding {
  const receipt = evidence && { evidence: receiptOf(evidence, sources) }
  const origin = receipt?.evidence.foundIn
  if (origin && (origin.from !== 'tool-call' || ABOUT_WHAT_WAS_DONE.includes(claim.kind)))
    return { ...claim, ...receipt }
  return {
    ...claim,
    ...receipt,
    ...(claim.certainty === 'certain' && { certainty: 'likely', lowered: true }),
    unverified: true,
  }
}

/** What a human or a tool said outranks what the agent wrote. */
function receiptOf(evidence: Evidence, sources: readonly QuoteSource[]): NonNullable<Finding['evidence']> {
  const { quote } = evidence
  const calls = sources.filter(({ where }) => where.from === 'tool-call')
  const others = sources.filter(({ where }) => where.from !== 'tool-call')
  const source = findQuote(quote, others) ?? findQuote(quote, calls) ?? findQuote(quote, calls.map(unescaped))
  if (source) return { ...evidence, found: true, foundIn: source.where }
  return { ...evidence, found: false, ...(isTrivial(quote) && { tooShort: true }) }
}

/** A call is JSON, and a quote may be of the text that it stands for. */
function unescaped({ where, text, shown }: QuoteSource): QuoteSource {
  const read = (json: string) => json.replaceAll(JSON_ESCAPE, (escape) => JSON.parse(`"${escape}"`) as string)
  return { where, text: read(text), shown: shown && read(shown) }
}

function unwrapped(quote: string): string {
  return normalized(quote).replaceAll(WRAPPING, '')
}

function normalized(text: string): string {
  return plainForm(stripVTControlCharacters(text))
    .replaceAll(/[‘’]/g, "'")
    .replaceAll(/[“”]/g, '"')
    .replaceAll(/\s+/g, ' ')
    .trim()
}
