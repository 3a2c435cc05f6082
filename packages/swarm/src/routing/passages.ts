import type { Origin, Passage } from './types.ts'

const PASSAGE_CHARACTERS = 400
/** Ends at a break between words or clauses where there is one. */
const PASSAGE = /.{1,400}$|.{200,400}[ ，。；]|.{400}/gsu

/** Never cuts inside a run of ASCII, since half a credential would no longer be recognised and masked. */
export function beginningOf(text: string, limit: number): string {
  if (text.length <= limit) return text
  let end = limit
  while (end > 0 && /[!-~]/.test(text.charAt(end))) end--
  return text.slice(0, end)
}

/** Cuts long messages and joins short ones. A message that fits in a passage is never cut. */
export function splitPassages<From extends Origin>(messages: readonly Passage<From>[]): Passage<From>[] {
  const passages: Passage<From>[] = []
  for (const { origin, text } of messages) {
    for (const piece of text.replace(/\s+/g, ' ').trim().match(PASSAGE) ?? []) {
      const last = passages.at(-1)
      const fits = last?.origin === origin && last.text.length + piece.length < PASSAGE_CHARACTERS
      if (fits) last.text += ` ${piece.trim()}`
      else passages.push({ origin, text: piece.trim() })
    }
  }
  return passages
}
