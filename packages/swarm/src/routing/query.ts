import { plainForm } from '@dsh-confer/core/text'
import { gistOf, topicOf, wordsOf } from './asking-words.ts'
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
/** A Chinese word is three terms, which at full weight would drown a name or an English word beside it. */
const CJK_WEIGHT = 1 / 2
const FILLER_WEIGHT = 0.5

const TEMPORARY_FOLDER =
  /(?:\/(?:tmp|var\/folders)|\\Temp)[\\/](?:[^\s'":]{0,200}[\\/])?(?:tmp\w+|[\w-]{0,60}\d[\w-]*)?/gi
const NUMBER_OR_HASH = /\b(?:0x[\da-f]+|(?=[a-f]{0,40}\d)[\da-f]{4,}|\d+[a-z]{0,2})\b/gi

/** Each term, and each two words that stand side by side. Chinese has its pairs among its terms. */
function phrasesIn(text: string): string[][] {
  return termsOf(text).flatMap((term, at, terms) => {
    const previous = terms[at - 1]
    return previous && !hasCjk(previous + term) ? [[term], [previous, term]] : [[term]]
  })
}

/** The distinct terms of a question, in order. */
export function queryTermsOf(question: string): QueryTerm[] {
  const plain = plainForm(question)
  const topic = topicOf(plain)
  const fileTerms = fileTermsOf(topic.replace(TEMPORARY_FOLDER, ' '))
  const names = new Set([...fileTerms, ...identifiersIn(topic).map((name) => termsOf(name)[0])])
  const lasting = new Set([...fileTerms, ...termsOf(topic.replace(TEMPORARY_FOLDER, ' ').replace(NUMBER_OR_HASH, ' '))])
  const gist = new Set([...fileTerms, ...termsOf(gistOf(plain))])
  const withinWords = new Set(wordsOf(topic).flatMap(termsOf))

  const found = new Map<string, QueryTerm>()
  for (const phrase of [...phrasesIn(topic), ...fileTerms.map((term) => [term])]) {
    const text = phrase.join(' ')
    const kind = !phrase.every((term) => lasting.has(term)) ? 'volatile' : names.has(text) ? 'name' : 'word'
    const isCjkWord = kind === 'word' && hasCjk(text)
    let weight = isCjkWord ? CJK_WEIGHT : 1
    // A bigram that spans two Chinese words is a pair too.
    if (phrase.length > 1 || (isCjkWord && !withinWords.has(text))) weight *= PAIR_WEIGHT
    if (!phrase.every((term) => gist.has(term))) weight *= FILLER_WEIGHT
    found.set(text, { phrase, weight, kind })
  }
  return [...found.values()].slice(0, MAX_TERMS)
}
