import { plainForm } from '../text/plain-form.ts'
import type { Claim, Finding, Packet, QuoteOrigin } from './types.ts'

/** A human's message or a tool's result that the author of a finding saw. Never a model's prose, nor our prompt. */
export interface QuoteSource<Where = QuoteOrigin> {
  where: Where
  text: string
  /** What the author saw, if that was shortened. A quote must be in both, so our own marks never count. */
  shown?: string
}

/** In letters and digits. A Chinese character says more, and counts twice. */
const SHORTEST_QUOTE = 10
const LINE_NUMBERS = /^ *\d+[:\t] ?/gm
const WRAPPING = /^(?:["'` ]|\.{3}){1,6}|(?:["'` ]|\.{3}){1,6}$/g

/** Where a quote is from. Spacing, the style of quotation marks and a file listing's line numbers may differ. */
export function findQuote<Where>(
  quote: string,
  sources: readonly QuoteSource<Where>[],
): QuoteSource<Where> | undefined {
  const wanted = normalized(quote).replaceAll(WRAPPING, '')
  const weight = (wanted.match(/[\p{L}\p{N}]/gu)?.length ?? 0) + (wanted.match(/\p{Script=Han}/gu)?.length ?? 0)
  if (weight < SHORTEST_QUOTE) return undefined

  const holds = (text: string) =>
    normalized(text).includes(wanted) || normalized(text.replaceAll(LINE_NUMBERS, '')).includes(wanted)
  return sources.findLast(({ text, shown }) => holds(shown ?? text) && (shown === undefined || holds(text)))
}

/** Marks each quote as found or not, and lowers `certain` where none was found. */
export function checkReceipts(packet: Packet<Claim>, sources: readonly QuoteSource[]): Packet {
  if (packet.status === 'no_update') return packet
  return { ...packet, items: packet.items.map((claim) => checked(claim, sources)) }
}

function checked({ evidence, ...claim }: Claim, sources: readonly QuoteSource[]): Finding {
  const source = evidence && findQuote(evidence.quote, sources)
  if (evidence && source) return { ...claim, evidence: { ...evidence, found: true, foundIn: source.where } }
  return {
    ...claim,
    ...(evidence && { evidence: { ...evidence, found: false } }),
    ...(claim.certainty === 'certain' && { certainty: 'likely', lowered: true }),
    unverified: true,
  }
}

function normalized(text: string): string {
  return plainForm(text).replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"').replaceAll(/\s+/g, ' ').trim()
}
