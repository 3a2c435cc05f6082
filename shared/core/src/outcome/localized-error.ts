import type { Localized } from '../text/localized.ts'
import { failure, messageOf, type Failure, type FailureCause } from './outcome.ts'

/** An error that a user may read. A plain string is for words that are not ours, or that only a program can cause. */
export class LocalizedError extends Error {
  readonly zh: string | undefined

  constructor(text: Localized | string) {
    super(typeof text === 'string' ? text : text.en)
    this.zh = typeof text === 'string' ? undefined : text.zh
  }
}

export function textOfError(error: unknown): Localized | string {
  return error instanceof LocalizedError && error.zh ? { en: error.message, zh: error.zh } : messageOf(error)
}

export function failureOfError(error: unknown, cause: FailureCause = 'error'): Failure {
  return failure(cause, textOfError(error))
}
