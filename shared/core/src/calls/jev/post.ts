import { APIError, TypeSafeClient } from '@typesafe-ai/sdk'
import { messageOf, succeeded, type Outcome } from '../../outcome/outcome.ts'
import { guardedFetch } from '../guarded-fetch.ts'
import { providerFailure } from '../request/provider-failure.ts'
import type { JevEndpoint } from './endpoint.ts'
import type { JevRequest } from './request.ts'

const REPLY_MIB = 1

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
    const status = error instanceof APIError ? error.status : undefined
    const message = messageOf(error).replaceAll(key, '[key]')
    return { ok: false, failure: providerFailure({ code: 'JEV', status, message }) }
  }
}
