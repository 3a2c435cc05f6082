import { APICallError, InvalidResponseDataError } from '@ai-sdk/provider'
import { errorChain, isContextWindowExceededError, isQuotaExceededError, type LlmFailure } from '@deepseek-ai/dsh-llm'
import { maskSecrets } from '@dsh-confer/core/text'
import * as v from 'valibot'
import { endedEarly } from './reply.ts'

const MAX_DETAIL_CHARS = 400

/** An error that a server sends inside a stream that began with status 200. */
const StreamedError = v.object({
  message: v.string(),
  statusCode: v.optional(v.unknown()),
  code: v.optional(v.unknown()),
})
const ErrorStatus = v.pipe(v.number(), v.integer(), v.minValue(300), v.maxValue(599))

/** Describes an SDK error with the host's codes. Servers echo keys, so the text is cleaned of `key` first. */
export function toFailure(error: unknown, key: string, started = false): LlmFailure {
  const clean = (text: string) => maskSecrets(key ? text.replaceAll(key, '[key]') : text).slice(0, MAX_DETAIL_CHARS)

  if (APICallError.isInstance(error) && v.is(ErrorStatus, error.statusCode)) {
    const detail = error.data ? error.message : error.responseBody || error.message
    const providerRetryAfterMs = retryAfterMs(error.responseHeaders?.['retry-after'])
    return {
      ...httpFailure(error.statusCode, clean(detail)),
      ...(providerRetryAfterMs > 0 && { providerRetryAfterMs }),
    }
  }
  if (!(error instanceof Error) && v.is(StreamedError, error)) {
    const status = [error.statusCode, error.code].find((value) => v.is(ErrorStatus, value))
    if (status) return httpFailure(status, clean(error.message))
    return { code: 'SERVER', message: `The provider reported an error: ${clean(error.message)}` }
  }
  if (InvalidResponseDataError.isInstance(error) && error.data === undefined) return endedEarly(started)

  const detail = clean(errorChain(error))
  if (started) return { code: 'STREAM_CLOSED', message: `The stream was cut before the answer ended: ${detail}` }
  return { code: APICallError.isInstance(error) ? 'TRANSPORT' : 'MALFORMED_RESPONSE', message: detail }
}

function httpFailure(status: number, detail: string): LlmFailure {
  const message = status < 400 ? 'The server redirects, and redirects are not followed. Correct baseURL.' : detail
  return { code: httpCode(status, detail), status, message: message || 'The server gave no reason.' }
}

function httpCode(status: number, detail: string): string {
  if (status === 401 || status === 403) return 'AUTH'
  if (status === 402 || isQuotaExceededError(detail)) return 'QUOTA'
  if (status === 429) return 'RATE_LIMIT'
  if (status >= 500) return 'SERVER'
  if (isContextWindowExceededError(detail)) return 'CONTEXT_WINDOW_EXCEEDED'
  return status === 400 || status === 413 ? 'INVALID_REQUEST' : `HTTP_${status}`
}

/** The header holds seconds or a date. Anything else gives NaN. */
function retryAfterMs(header = ''): number {
  return /^\d{1,9}(\.\d+)?$/.test(header) ? Number(header) * 1000 : Date.parse(header) - Date.now()
}
