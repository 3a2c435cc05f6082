import { plainForm } from '@dsh-confer/core/text'

const CJK = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}ー`
const RUN = new RegExp(String.raw`([${CJK}]+)|[[\p{L}\p{M}\p{N}_]--[${CJK}]]+`, 'gv')
const IDENTIFIER_JOINT = /_+|(?<=\p{Ll})(?=\p{Lu})|(?<=\p{Lu})(?=\p{Lu}\p{Ll})/u
const ASCII_WORD = /\b[A-Za-z_]\w*/g
const PATH_LIKE = /[\p{L}\p{N}_.@~:\\/-]+/gu
const FILE_NAME = /^(.*\.[A-Za-z][A-Za-z\d]{0,9})(?![A-Za-z\d_\\/-])/u
const MAX_PATH_LENGTH = 260

/** Longer runs are hashes and encoded data, which nobody asks about by name. */
const MAX_WORD_LENGTH = 64

const FUNCTION_WORDS = new Set(
  `a about after all also am an and any are as at be because been being but by can could did do does for from had has
  have he her him his how i if in into is it its me my of on or our s she should so t than that the their them then
  there these they this those to us was we were what when where which while who whom why will with would you your`.split(
    /\s+/,
  ),
)

export const CJK_CHARACTER = new RegExp(`[${CJK}]`, 'gv')
const CJK_BEFORE_NAME = new RegExp(String.raw`^[${CJK}]+(?=\w)`, 'v')

export const hasCjk = (text: string) => text.search(CJK_CHARACTER) >= 0

/** CJK has no spaces. Bigrams stand in for words, and single characters catch short and abbreviated ones. */
function cjkTerms(run: string): string[] {
  const characters = [...run]
  const bigrams = characters.slice(1).map((character, index) => characters[index] + character)
  return [...characters, ...bigrams]
}

function partsOf(word: string): string[] {
  if (word.length > MAX_WORD_LENGTH) return []
  return word
    .split(IDENTIFIER_JOINT)
    .filter((part) => part !== '')
    .map((part) => part.toLowerCase())
}

/** `parseConfig` and `parse_config` both give `parseconfig`, `parse` and `config`. */
function wordTerms(word: string): string[] {
  const parts = partsOf(word)
  const telling = parts.filter((part) => !FUNCTION_WORDS.has(part))
  return parts.length > 1 ? [parts.join(''), ...telling] : telling
}

/** The searchable terms of a text, in order. They hold only letters, marks and digits. SQLite stems them. */
export function termsOf(text: string): string[] {
  const terms: string[] = []
  for (const [run, cjkRun] of plainForm(text).matchAll(RUN)) {
    for (const term of cjkRun ? cjkTerms(cjkRun) : wordTerms(run)) terms.push(term)
  }
  return terms
}

/** The names of several parts in a text, such as `parseInvoice` and `parse_invoice`. */
export function identifiersIn(text: string): string[] {
  return [...new Set(text.match(ASCII_WORD))].filter((word) => partsOf(word).length > 1)
}

/** The words of a text that end in an extension, without a line number that follows. */
export function pathsIn(text: string): string[] {
  const words = (text.match(PATH_LIKE) ?? []).filter((word) => word.length <= MAX_PATH_LENGTH && word.includes('.'))
  return words.flatMap((word) => FILE_NAME.exec(word)?.[1] ?? [])
}

/** One term for each file's whole name, and one with its folder, which tell `a/x.py` from `b/x.py` and `test_x.py`. */
export function fileTermsOf(text: string): string[] {
  return pathsIn(plainForm(text)).flatMap((path) => {
    // Chinese leaves no space before a name.
    const segments = path
      .replace(CJK_BEFORE_NAME, '')
      .toLowerCase()
      .split(/[\\/]+/)
    const names = segments.length > 1 ? [segments.slice(-1), segments.slice(-2)] : [segments]
    // The digit keeps the stemmer from taking the `s` of `.ts` for a plural.
    return names.map((name) => `${name.join('').replaceAll(/[^\p{L}\p{N}]/gu, '')}0`)
  })
}
