import { plainForm } from '@dsh-confer/core/text'

/**
 * `same` is safe to answer from memory, so it forgives only what cannot change an answer: spacing, closing punctuation,
 * courtesies and the case of plain words. Any other word, and the order of words, makes a question at most `similar`.
 */
export type Likeness = 'same' | 'similar' | 'different'

/** The share of terms that two similar questions have in common. */
const SIMILAR = 0.6

const SUMMONS = /@(?:advisors\b|顾问群|顧問群)/gi
const COURTESIES =
  /\bplease\b|^\W*(?:hi|hello|hey)\b,|\b(?:thanks|thank you)\W*$|^\W*(?:请问|請問|你好)|(?:谢谢|謝謝)\W*$/gi
/** One Chinese character; a word or number with the marks inside it; any other mark. */
const TOKEN = /\p{Script=Han}|(?:(?!\p{Script=Han})[\p{L}\p{M}\p{N}_]|['.,-](?=[a-z\d]))+|[^\s]/giu
/** Marks that only end or divide a sentence. `!` before a word or `=` is an operator. */
const PAUSES = /[.,;:!?]+(?=\s|$|\p{Script=Han})|[。、]/gu
const CONTRACTIONS: [RegExp, string][] = [
  [/\b(?:can't|cannot)\b/gi, 'can not'],
  [/\bwon't\b/gi, 'will not'],
  [/n't\b/gi, ' not'],
  [/\b(what|it|that|there|which|who|how)'s\b/gi, '$1 is'],
]
const COMMON = new Set(
  'a an the is are be do does we i it to of in on for and or should can 的 了 吗 嗎 呢 是 我 们 們'.split(' '),
)

export function likeness(a: string, b: string): Likeness {
  const [ours, theirs] = [tokensOf(a), tokensOf(b)]
  // In code, even indentation counts.
  const hasCode = a.includes('```') || b.includes('```')
  if (hasCode ? a.trim() === b.trim() : ours.length > 0 && isSameWording(ours, theirs)) return 'same'
  return overlap(termsOf(ours), termsOf(theirs)) >= SIMILAR ? 'similar' : 'different'
}

function tokensOf(question: string): string[] {
  const plain = plainForm(question).replaceAll(/[‘’]/g, "'").replaceAll(/[“”]/g, '"')
  const spans = plain.replace(SUMMONS, ' ').split(/(`[^`\n]+`)/)
  return spans.flatMap((span, index) => (index % 2 ? span : (wordsOf(span).match(TOKEN) ?? [])))
}

function wordsOf(prose: string): string {
  const spelt = CONTRACTIONS.reduce((text, [short, long]) => text.replace(short, long), prose)
  return spelt.replace(COURTESIES, ' ').replace(PAUSES, ' ')
}

function isSameWording(ours: string[], theirs: string[]): boolean {
  return ours.length === theirs.length && ours.every((token, index) => isSameToken(token, theirs[index] ?? ''))
}

/** `Should` is `should` and `SQLite` is `sqlite`, but `Mb` is not `MB`, `-R` not `-r`, and `userId` not `userid`. */
function isSameToken(a: string, b: string): boolean {
  const isPlainWord = (word: string) => /^(?:\p{Lu}*\p{Ll}*|I)$/u.test(word) && !/^[kmgt]b$/i.test(word)
  return a === b || (a.toLowerCase() === b.toLowerCase() && isPlainWord(a) && isPlainWord(b))
}

/** Words that say something. Chinese has no spaces, so pairs of characters stand for its words. */
function termsOf(tokens: string[]): Set<string> {
  const isHan = (token = '') => /^\p{Script=Han}$/u.test(token)
  const words = tokens
    .map((token) => token.toLowerCase())
    .filter((word) => /[\p{L}\p{N}]/u.test(word) && !COMMON.has(word))
  return new Set(
    words.flatMap((word, index) => (isHan(word) && isHan(words[index + 1]) ? [word, word + words[index + 1]] : word)),
  )
}

function overlap(ours: Set<string>, theirs: Set<string>): number {
  const shared = [...ours].filter((term) => theirs.has(term)).length
  return (2 * shared) / (ours.size + theirs.size)
}
