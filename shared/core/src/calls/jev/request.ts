import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { clip, maskSecrets } from '../../text/index.ts'
import type { JevQuestion, JevQuestions } from './questions.ts'

// Jev takes 32,000 tokens of state and one question together, and Chinese can take more than a token a character.
const STATE_CHARS = 8000
const TEXT_CHARS = 1000
const QUESTION_CHARS = 12_000
const MAX_QUESTIONS = 8

/** Text, or named texts. Each is shortened in the middle if together they pass 8,000 characters. */
export type JevState = string | Record<string, string>

export interface JevRequest {
  state: JevState
  questions: JevQuestions
}

/** What may leave the machine: masked first, so that a cut cannot hide half a key from the mask. */
export function boundRequest({ state, questions }: JevRequest): Outcome<JevRequest> {
  const bounded = mapValues(questions, boundQuestion)
  const sizes = Object.values(bounded).map((question) => JSON.stringify(question).length)
  if (sizes.length > MAX_QUESTIONS || sizes.some((size) => size > QUESTION_CHARS)) {
    return failed('error', {
      en: `Jev takes at most ${MAX_QUESTIONS} questions of ${QUESTION_CHARS} characters each.`,
      zh: `Jev 最多接受 ${MAX_QUESTIONS} 个问题，每个不超过 ${QUESTION_CHARS} 个字符。`,
    })
  }
  return succeeded({ state: boundState(state), questions: bounded })
}

function boundState(state: JevState): JevState {
  if (typeof state === 'string') return bound(state, STATE_CHARS)
  // From the shortest up, so that what a short text leaves goes to the longer ones.
  const waiting = Object.entries(mapValues(state, maskSecrets)).sort(([, a], [, b]) => a.length - b.length)
  const kept = { ...state }
  let left = STATE_CHARS
  for (const [position, [name, text]] of waiting.entries()) {
    const share = clip(text, Math.floor(left / (waiting.length - position)))
    kept[name] = share
    left -= share.length
  }
  return kept
}

function boundQuestion(question: JevQuestion): JevQuestion {
  const criteria = question.criteria && mapValues(question.criteria, (text = '') => bound(text, TEXT_CHARS))
  return { ...question, instructions: bound(question.instructions, TEXT_CHARS), criteria } as JevQuestion
}

function bound(text: string, limit: number): string {
  return clip(maskSecrets(text), limit)
}

function mapValues<From, To>(record: Record<string, From>, change: (value: From) => To): Record<string, To> {
  return Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]))
}
