import { APICallError, TypeValidationError } from '@ai-sdk/provider'
import { errorChain, isContextWindowExceededError, isQuotaExceededError, type LlmFailure } from '@deepseek-ai/dsh-llm'
import { errorCode, readErrorBody } from '@dsh-confer/core/calls'
import { maskSecrets } from '@dsh-confer/core/text'
import type { AssistantMessage } from '@earendil-works/pi-ai'
import { isContextOverflow } from '@earendil-works/pi-ai/utils/overflow'
import type { Endpoint } from '../types.ts'

const READ_CHARS = 8000
const MESSAGE_CHARS = 600

type Server = Omit<Endpoint, 'model'> & { model?: string }

/** Describes whatever the SDK threw with the host's codes. */
export function toFailure(error: unknown, server: Server, started = false): LlmFailure {
  if (APICallError.isInstance(error) && error.statusCode !== undefined && error.statusCode >= 300) {
    const { statusCode: status, responseBody, message, responseHeaders: headers } = error
    return serverFailure({ status, body: responseBody || message, headers }, server)
  }
  // An error in a stream that began with status 200, in a shape that the SDK knows or does not.
  const event = TypeValidationError.isInstance(error) ? error.value : error
  if (!(event instanceof Error) && readErrorBody(event).message) return serverFailure({ body: event }, server)

  const code = APICallError.isInstance(error) ? 'TRANSPORT' : 'MALFORMED_RESPONSE'
  return { code: started ? 'STREAM_CLOSED' : code, message: clean(errorChain(rootCause(error)), server) }
}

export function serverFailure(
  reply: { status?: number; body: unknown; headers?: Record<string, string> },
  server: Server,
): LlmFailure {
  const body = readErrorBody(reply.body)
  const status = reply.status === 200 ? (body.status ?? 200) : (reply.status ?? body.status)
  const message = clean(body.message ?? (typeof reply.body === 'string' ? reply.body : ''), server)
  const isBailian = server.preset?.dialect === 'bailian' || new URL(server.address).hostname.endsWith('.aliyuncs.com')
  const code = errorCode(body, status ?? 500, { isBailian }) ?? codeOfRefusal(status ?? 500, message, server)
  const providerRetryAfterMs = Math.ceil(retryAfterMs(reply.headers ?? {}) || body.retryDelayMs)
  return {
    code,
    message: message || 'no reason given',
    ...(status && status !== 200 && { status }),
    ...(providerRetryAfterMs > 0 && Number.isFinite(providerRetryAfterMs) && { providerRetryAfterMs }),
  }
}

/** The message is read only where providers have no code, and never decides whether a request is sent again. */
function codeOfRefusal(status: number, message: string, { model, address, preset }: Server): string {
  if (isQuotaExceededError(message) || /\bbalance is (too low|insufficient)/i.test(message)) return 'QUOTA'
  if (status === 403) return 'AUTH'
  const asPi = { stopReason: 'error', errorMessage: message } as AssistantMessage
  if (status === 413 || isContextWindowExceededError(message) || isContextOverflow(asPi)) {
    return 'CONTEXT_WINDOW_EXCEEDED'
  }
  if (status === 404 && model && message.includes(model) && !message.includes(`${model}:stream`)) return 'UNKNOWN_MODEL'
  const isElsewhere = status < 400 || status === 405 || (status === 404 && address !== preset?.baseURL)
  return isElsewhere ? 'WRONG_ADDRESS' : 'INVALID_REQUEST'
}

/** `retry-after` holds seconds or a date. Without either header this is NaN. */
function retryAfterMs({ 'retry-after-ms': ms, 'retry-after': after = '' }: Record<string, string>): number {
  return Number(ms) || (/^\d{1,9}(\.\d+)?$/.test(after) ? Number(after) * 1000 : Date.parse(after) - Date.now())
}

/** The SDK's own wrappers quote whole replies. */
function rootCause(error: unknown): unknown {
  return error instanceof Error && error.cause instanceof Error ? rootCause(error.cause) : error
}

/** Servers echo keys. */
function clean(text: string, { key }: Server): string {
  return maskSecrets((key ? text.replaceAll(key, '[key]') : text).slice(0, READ_CHARS)).slice(0, MESSAGE_CHARS)
}
