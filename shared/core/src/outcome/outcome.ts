import type { Localized } from '../text/localized.ts'
import { CAUSES, type FailureCause } from './causes.ts'

export type { FailureCause }

export interface Failure {
  cause: FailureCause
  /** In English, for users, models and logs. */
  message: string
  /** The same in Chinese. Earlier versions stored none, so read it through `explain`. */
  zh?: string
}

export type Failed = { ok: false; failure: Failure }
export type Outcome<T> = { ok: true; value: T } | Failed

export function succeeded<T>(value: T): { ok: true; value: T } {
  return { ok: true, value }
}

/** `text` replaces the cause's own. A plain string is for words that are not ours, such as an exception's. */
export function failure(cause: FailureCause, text: Localized | string = CAUSES[cause]): Failure {
  const { en, zh } = typeof text === 'string' ? explain({ cause, message: text }) : text
  return { cause, message: en, zh }
}

export function failed(cause: FailureCause, text?: Localized | string): Failed {
  return { ok: false, failure: failure(cause, text) }
}

/** A failure in both languages. Where it has only English, Chinese names the cause and quotes that. */
export function explain({ cause, message, zh }: { cause: string; message: string; zh?: string }): Localized {
  const known = Object.hasOwn(CAUSES, cause) ? CAUSES[cause as FailureCause] : CAUSES.error
  return { en: message, zh: zh ?? (message === known.en ? known.zh : quoting(known, message).zh) }
}

/** Our text, followed by someone else's words, which stay in their own language. */
export function quoting({ en, zh }: Localized, words: string): Localized {
  return words === '' ? { en, zh } : { en: `${en} (${words})`, zh: `${zh}（${words}）` }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
