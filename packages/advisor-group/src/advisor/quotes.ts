const FENCE = /^\s*(?:```|~~~)/
const BLOCKQUOTE = /^\s*>\s?/
/** Models also use a blockquote to make their own words stand out. */
const CALLOUT = /^(?:\*\*|\[!|(?:note|warning|tip|caveat|conclusion|tl;dr|注意|提示|结论|建议)\s*[:：])/i
const PLACE = String.raw`[\w./-]{1,200}\.[a-z]\w{0,5}`
/** Where a quoted line is from, written after or before it. */
const ATTRIBUTION = new RegExp(
  String.raw`(?:^|\s)(?:(?:—+|–|--)\s*\x60?${PLACE}\x60?(?:(?::|,? lines? )[\d-]+\x60?)?|[(（]${PLACE}:\d[\d-]*[)）])\s*$|^\x60?${PLACE}:\d[\d-]*\x60?:?\s`,
  'gi',
)

const SOURCE = new RegExp(
  String.raw`${PLACE}|\b(?:file|lines? \d+|diff|output|result|log|comment|readme)\b|文件|第 ?\d+ ?行|输出|结果|日志|注释`,
  'i',
)
/** How a sentence ends just before it quotes: with a verb of saying, or with a line's address. */
const INTRODUCTION =
  /(?:\b(?:says?|said|reads|contains?|states?|shows?|has|quote)|写着|写道|写的是|显示|包含|原文是?|:\d+(?:-\d+)?[`)]?|\bline \d+ is)[\s,:：，]*$/i
const PROPOSAL =
  /\b(?:should|could|would|instead|change|replace|add|use|so that|no|not|never|if)\b|n't\b|改|应该|建议|没有|不|如果/i
const SPAN = /`([^`]+)`|"([^"]+)"|“([^”]+)”|「([^」]+)」/g
const SENTENCE_READ = 160

/**
 * The words that an answer presents as copied from somewhere: its blockquotes, and spans or code blocks that follow
 * words like "config.ts says". Other code in an answer is a proposal, and is left alone.
 */
export function quotesIn(answer: string): string[] {
  const quotes: string[] = []
  const lines = answer.split('\n')
  for (let at = 0; at < lines.length; at++) {
    const line = lines[at] ?? ''
    const endOf = (ends: (line: string) => boolean) => {
      const found = lines.findIndex((other, index) => index > at && ends(other))
      return found < 0 ? lines.length : found
    }
    if (FENCE.test(line)) {
      const end = endOf((other) => FENCE.test(other))
      if (introducesQuote((lines[at - 1]?.trim() || (lines[at - 2] ?? '')).slice(-SENTENCE_READ)))
        quotes.push(lines.slice(at + 1, end).join('\n'))
      at = end
    } else if (BLOCKQUOTE.test(line)) {
      const end = endOf((other) => !BLOCKQUOTE.test(other))
      quotes.push(blockquoteText(lines.slice(at, end)))
      at = end - 1
    } else {
      const spans = [...line.matchAll(SPAN)].filter(({ index }) =>
        introducesQuote(line.slice(Math.max(0, index - SENTENCE_READ), index)),
      )
      quotes.push(...spans.map(([span]) => span.slice(1, -1)))
    }
  }
  return [...new Set(quotes.map((quote) => quote.trim()).filter(Boolean))]
}

function blockquoteText(lines: string[]): string {
  const inner = lines.map((line) => line.replace(BLOCKQUOTE, '')).filter((line) => !FENCE.test(line))
  return CALLOUT.test(inner[0] ?? '') ? '' : inner.map((line) => line.replace(ATTRIBUTION, '')).join('\n')
}

function introducesQuote(before: string): boolean {
  const sentence =
    before
      .replaceAll(/"[^"]+"|“[^”]+”/g, '')
      .split(/[.!?;] |[。！？；]/)
      .at(-1) ?? ''
  return INTRODUCTION.test(sentence) && SOURCE.test(sentence) && !PROPOSAL.test(sentence)
}
