import { maskSecrets, occurrences, plainForm } from '@dsh-confer/core/text'
import type { DiffLine } from '@dsh-confer/core/turn'
import type { LineFinding } from './types.ts'

/** In letters and digits. A brace or an `if` is found anywhere. */
const SHORTEST_QUOTE = 4
/** Shorter, and still particular, as `i <= n` is. */
const OPERATION = /\w[-+*/%<>=!&|^]+\w/
const MASK = '[masked]'
const LINES_AROUND = 3
const MOST_QUOTED_LINES = 12
const LINE_CHARS = 300
/** The margin of our diff, or of the read tool's listing. */
const MARGIN = /^(?: *\d+(?:[:\t]| [ +-])| *[+-])/gm

export interface Place {
  line: number
  excerpt: NonNullable<LineFinding['excerpt']>
}

/** Where a quote is in these runs of lines; of several places, the nearest to `near`. Spacing may differ. */
export function findQuote(quote: string, passages: DiffLine[][], near: number): Place | undefined {
  const place = findExactly(quote, passages, near)
  if (place || !quote.includes(MASK)) return place
  // A reviewer on another provider reads a key in the code masked, and can only quote it so.
  const masked = passages.map((lines) => lines.map((line) => ({ ...line, text: maskSecrets(line.text) })))
  return findExactly(quote, masked, near)
}

function findExactly(quote: string, passages: DiffLine[][], near: number): Place | undefined {
  const bare = quote.replace(/^`+|`+$/g, '')
  for (const wanted of new Set([quote, bare, bare.replace(MARGIN, '')].map(compact))) {
    const letters = wanted.match(/[\p{L}\p{N}]/gu)?.length ?? 0
    if (letters === 0) continue
    const mayBePartOfLine = letters >= SHORTEST_QUOTE || OPERATION.test(wanted)
    const matches = passages
      .flatMap((lines) =>
        sidesOf(lines).flatMap((side) => linesWith(wanted, side).map((quoted) => ({ lines, quoted }))),
      )
      .filter(({ quoted }) => mayBePartOfLine || quoted.some(({ text }) => compact(text) === wanted))
    const distance = ({ quoted }: { quoted: DiffLine[] }) => Math.abs((quoted[0]?.number ?? 0) - near)
    const [nearest] = matches.toSorted((a, b) => distance(a) - distance(b))
    if (nearest) return placeOf(nearest.lines, nearest.quoted.slice(0, MOST_QUOTED_LINES))
  }
  return undefined
}

/** Keeps only the spaces that part two words. */
const compact = (text: string) =>
  plainForm(text)
    .replaceAll(/\s+/g, ' ')
    .replaceAll(/(?<!\w) | (?!\w)/g, '')

/** A quote of several lines is from the new text, the old text, or the diff as it was shown. */
function sidesOf(lines: DiffLine[]): DiffLine[][] {
  if (lines.every(({ sign }) => sign !== '-')) return [lines]
  return [lines.filter(({ sign }) => sign !== '-'), lines.filter(({ sign }) => sign !== '+'), lines]
}

/** The lines that each occurrence covers. */
function linesWith(wanted: string, lines: DiffLine[]): DiffLine[][] {
  let whole = ''
  let endsInWord = false
  const ends = lines.map((line) => {
    const text = compact(line.text)
    whole += endsInWord && /^\w/.test(text) ? ` ${text}` : text
    if (text !== '') endsInWord = /\w$/.test(text)
    return whole.length
  })
  const found: DiffLine[][] = []
  let first = 0
  for (const at of occurrences(whole, wanted)) {
    while ((ends[first] ?? Infinity) <= at) first++
    let last = first
    while ((ends[last] ?? Infinity) < at + wanted.length) last++
    found.push(lines.slice(first, last + 1))
  }
  return found
}

function placeOf(lines: DiffLine[], quoted: DiffLine[]): Place {
  const first = lines.findIndex((line) => quoted.includes(line))
  const last = lines.findLastIndex((line) => quoted.includes(line))
  const end = Math.min(last, first + 2 * MOST_QUOTED_LINES) + LINES_AROUND + 1
  const excerpt = lines.slice(Math.max(0, first - LINES_AROUND), end).map((line) => ({
    ...line,
    text: line.text.slice(0, LINE_CHARS).toWellFormed(),
    ...(quoted.includes(line) && { quoted: true as const }),
  }))
  return { line: Math.max(1, lines[first]?.number ?? 1), excerpt }
}
