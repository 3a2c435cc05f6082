import { findQuote, type QuoteSource } from '@dsh-confer/core/findings'
import { clip } from '@dsh-confer/core/text'
import type { Thread } from '../discussion/prompts.ts'
import type { Message, Receipt } from '../wire.ts'
import { quotesIn } from './quotes.ts'

const QUOTES_CHECKED = 12
const LINES_CHECKED = 20
const QUOTE_SHOWN = 300

export interface Quotable {
  /** Files and tool results, by the name that a receipt gives. */
  sources: QuoteSource<string>[]
  /** The question, the context, earlier advice and tools' errors. Quoting these claims nothing about a file. */
  prose: string[]
  /** The receipts of earlier answers. An invented quote stays not found when it is repeated. */
  earlier: Receipt[]
}

/** What an answer could be quoting. `results` are its own tools', which are longer than the rows that are kept. */
export function quotableIn({ run, earlier }: Thread, answer: Message, results: QuoteSource<string>[]): Quotable {
  const runs = [...earlier, run]
  const others = runs.flatMap(({ messages }) => messages).filter((message) => message !== answer)
  const receipts = others.flatMap((message) => message.receipts ?? [])
  const rows = others.flatMap(({ tools }) => tools).filter(({ state }) => state === 'done')
  const failed = answer.tools.filter(({ state }) => state === 'failed')
  return {
    sources: [
      ...receipts.flatMap(({ quote, foundIn }) => (foundIn ? { where: foundIn, text: quote } : [])),
      ...rows.map(({ name, output }) => ({ where: name, text: output })),
      ...results,
      // A file that was not sent or could not be read holds nothing, so whatever is quoted from it is not found.
      ...failed.map(({ name }) => ({ where: name, text: '' })),
      ...(run.attachments ?? []).map(({ name, text }) => ({ where: name, text })),
    ],
    prose: [
      ...runs.flatMap(({ question, context }) => [question, context]),
      ...others.map(({ text }) => text),
      ...failed.map(({ output }) => output),
    ],
    earlier: receipts,
  }
}

/** Says of each quote in an answer whether it is there. That does not make the advice true. */
export function receiptsFor(answer: string, { sources, prose, earlier }: Quotable): Receipt[] {
  if (sources.length === 0) return []
  const invented = earlier.filter(({ foundIn }) => !foundIn).map(({ quote }) => quote)
  // A quote that is not even found in itself is too short to prove anything.
  const quotes = quotesIn(answer).filter((quote) => holds(quote, quote))
  return quotes.slice(0, QUOTES_CHECKED).flatMap((quote) => {
    const source = findQuote(quote, sources) ?? sources.findLast(({ text }) => holdsEachPart(text, quote))
    const isIn = (texts: string[]) => texts.some((text) => holds(text, quote))
    if (!source && isIn(prose) && !isIn(invented)) return []
    return [{ quote: clip(quote, QUOTE_SHOWN), foundIn: source?.where }]
  })
}

function holds(text: string, quote: string): boolean {
  return findQuote(quote, [{ where: true, text }]) !== undefined
}

/** A quote may skip lines, and a diff has signs between them. */
function holdsEachPart(text: string, quote: string): boolean {
  const parts = quote.split(/\n|…|\s\.{3}\s/).map((part) =>
    part
      .trim()
      .replace(/^\d+[: ]\s*/, '')
      .replace(/^[+-]\s*/, ''),
  )
  const [long, short] = [parts.filter((part) => holds(part, part)), parts.filter((part) => !holds(part, part))]
  const isThere = (part: string) => /^\W*$/.test(part) || text.includes(part)
  return (
    long.length > 0 && parts.length <= LINES_CHECKED && long.every((part) => holds(text, part)) && short.every(isThere)
  )
}
