import { beginningOf } from './passages.ts'
import { statesError } from './work/errors.ts'

const MAX_CHARACTERS = 4000

/** The distinct texts to search for. A pasted log is mostly not its error, so that line is searched by itself too. */
export function phrasingsOf(question: string, others: readonly string[] = []): string[] {
  const [error = ''] = question
    .split('\n')
    .filter(statesError)
    .sort((a, b) => b.length - a.length)
  const texts = [question, ...others, error].map((text) => beginningOf(text, MAX_CHARACTERS).trim())
  return [...new Set(texts)].filter((text) => text !== '')
}
