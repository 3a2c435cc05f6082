import { fold } from '../sessions/entry.ts'

const SEPARATOR = /[,;、\n]/

/** The distinct words of the `routingExclude` lines. People list several on one line, with either language's comma. */
export function wordsOf(lines: readonly string[]): string[] {
  const words = lines.flatMap((line) => line.normalize('NFKC').split(SEPARATOR)).map(fold)
  return [...new Set(words)].filter((word) => word !== '')
}

/** The words that are the session's id, or part of one of its titles. */
export function wordsMatching(words: readonly string[], id: string, titles: readonly string[]): string[] {
  if (words.length === 0) return []
  const folded = titles.map(fold)
  return words.filter((word) => word === fold(id) || folded.some((title) => title.includes(word)))
}
