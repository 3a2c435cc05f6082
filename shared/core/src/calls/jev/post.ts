import { APIError, TypeSafeClient } from '@typesafe-ai/sdk'
import { failed, messageOf, succeeded, type FailureCause, type Outcome } from '../../outcome/outcome.ts'
import { clip, maskSecrets } from '../../text/index.ts'
import { guardedFetch } from '../guarded-fetch.ts'
import type { JevEndpoint } from './endpoint.ts'
import type { JevRequest } from './request.ts'

const REPLY_MIB = 1
const MESSAGE_CHARS = 300
const CAUSE_BY_STATUS: Record<number, FailureCause> = { 401: 'auth', 403: 'auth', 429: 'rate-limit' }

/** One request through the official SDK, retried once. The reply is unchecked. */
export async function post(
  { url, key, model }: JevEndpoint,
  request: JevRequest,
  { timeoutMs, signal }: { timeoutMs: number; signal: AbortSignal },
): Promise<Outcome<unknown>> {
  const client = new TypeSafeClient({
    apiKey: key,
    baseURL: new URL(url).origin,
    // The SDK adds a fixed path, while a configured address is the whole endpoint.
    fetch: (_fixedUrl, init) => guardedFetch(REPLY_MIB)(url, init),
    // Only TypeSafe is known to take compressed requests.
    compression: false,
    logLevel: 'off',
    timeout: timeoutMs,
    retry: { maxRetries: 1, apiTimeoutError: false },
  })
  try {
    return succeeded(await client.systemOne({ model, ...request }, { signal }))
  } catch (error) {
    const cause = (error instanceof APIError && CAUSE_BY_STATUS[error.status]) || 'error'
    const detail = maskSecrets(messageOf(error).replaceAll(key, '[key]'))
    return failed(cause, `Jev failed: ${clip(detail, MESSAGE_CHARS)}`)
  }
}
