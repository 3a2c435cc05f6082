import { plainForm } from '@dsh-confer/core/text'
import { fileTermsOf, hasCjk, identifiersIn, termsOf } from './terms.ts'

export interface QueryTerm {
  /** One term, or two that stand side by side. */
  phrase: string[]
  weight: number
  /** `name` is a file's name or an identifier. `volatile` differs between two runs that meet the same error. */
  kind: 'word' | 'name' | 'volatile'
}

/** Each term costs one look-up, so a long question is searched by its beginning. */
const MAX_TERMS = 128
/** Two words side by side are further evidence, on top of each word's own. */
const PAIR_WEIGHT = 0.5

/** The words that make a question of a topic. They are rare in answers, so they would pass for its most telling. */
const QUESTION_WORDS = [
  /\b(?:who|any(?:one|body)|(?:which|what) sessions?)(?: (?:else|has|had|ever|last))*(?: (?:seen|saw|hit|met|knows?|touched|changed|edited|modified|ran|run|worked))?\b/gi,
  /(?:谁|有人|哪个会话)(?:\p{sc=Han}{1,2}[过了]|知道)?|这个(?:文件|错误|报错)?|\bthis (?:file|error)\b/giu,
  /为什么|什么|怎么样|怎么办|怎么|怎样|如何|为何|哪[些个里儿种]|多少|是否|是不是|有没有|[的了吗呢吧啊]/g,
]

const TEMPORARY_FOLDER =
  /(?:\/(?:tmp|var\/folders)|\\Temp)[\\/](?:[^\s'":]{0,200}[\\/])?(?:tmp\w+|[\w-]{0,60}\d[\w-]*)?/gi
const NUMBER_OR_HASH = /\b(?:0x[\da-f]+|(?=[a-f]{0,40}\d)[\da-f]{4,}|\d+[a-z]{0,2})\b/gi

const segmenter = new Intl.Segmenter('zh', { granularity: 'word' })

export function wordsOf(text: string): string[] {
  return Array.from(segmenter.segment(text), ({ segment }) => segment)
}

/** The distinct terms of a question, in order. */
export function queryTermsOf(question: string): QueryTerm[] {
  const topic = QUESTION_WORDS.reduce((text, words) => text.replace(words, ' '), plainForm(question))
  const terms = termsOf(topic)
  const fileTerms = fileTermsOf(topic.replace(TEMPORARY_FOLDER, ' '))
  const names = new Set([...fileTerms, ...identifiersIn(topic).map((name) => termsOf(name)[0])])
  const lasting = new Set([...fileTerms, ...termsOf(topic.replace(TEMPORARY_FOLDER, ' ').replace(NUMBER_OR_HASH, ' '))])
  const withinWords = new Set(wordsOf(topic).flatMap(termsOf))

  const found = new Map<string, QueryTerm>()
  const add = (phrase: string[], weight: number) => {
    const text = phrase.join(' ')
    const kind = !phrase.every((term) => lasting.has(term)) ? 'volatile' : names.has(text) ? 'name' : 'word'
    if (found.size < MAX_TERMS) found.set(text, { phrase, weight, kind })
  }
  for (const [at, term] of terms.entries()) {
    // A bigram that spans two Chinese words is such a pair too.
    add([term], hasCjk(term) && !withinWords.has(term) ? PAIR_WEIGHT : 1)
    const previous = terms[at - 1]
    if (previous && !hasCjk(previous) && !hasCjk(term)) add([previous, term], PAIR_WEIGHT)
  }
  for (const term of fileTerms) add([term], 1)
  return [...found.values()]
}
