import { APICallError, TypeValidationError } from '@ai-sdk/provider'
import { errorChain, isContextWindowExceededError, isQuotaExceededError, type LlmFailure } from '@deepseek-ai/dsh-llm'
import { maskSecrets } from '@dsh-confer/core/text'
import type { AssistantMessage } from '@earendil-works/pi-ai'
import { isContextOverflow } from '@earendil-works/pi-ai/utils/overflow'
import type { Endpoint } from '../types.ts'
import { readErrorBody } from './error-body.ts'

const READ_CHARS = 8000
const MESSAGE_CHARS = 600

/** The providers' own codes that say more than their status does. The numbers are Zhipu's. */
const PROVIDER_CODES = Object.entries({
  AUTH: /^(API_KEY_INVALID|API_KEY_EXPIRED|invalid_api_key|100[0-4])$/,
  QUOTA:
    /^(insufficient_(user_)?quota|exceeded_current_quota_error|billing_error|Arrearage|AllocationQuota\.FreeTierOnly|\w+BillOverdue|1113|1304|1308|1309|1310)$/,
  UNKNOWN_MODEL: /^(model_not_found|1211)$/,
  CONTEXT_WINDOW_EXCEEDED: /^(context_length_exceeded|exceed_context_size_error|1261)$/,
  CONTENT_FILTER: /^(content_filter|data_inspection_failed|DataInspectionFailed|1301)$/,
  RATE_LIMIT: /^(rate_limit_error|limit_requests|limit_burst_rate|Throttling(\.\w+)?|1302|1303|1305)$/,
})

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
  const code = providerCode(body, server) ?? statusCode(status ?? 500, message, server)
  const providerRetryAfterMs = Math.ceil(retryAfterMs(reply.headers ?? {}) || body.retryDelayMs)
  return {
    code,
    message: message || 'no reason given',
    ...(status && status !== 200 && { status }),
    ...(providerRetryAfterMs > 0 && Number.isFinite(providerRetryAfterMs) && { providerRetryAfterMs }),
  }
}

function providerCode({ codes, isDailyLimit, isModerated }: ReturnType<typeof readErrorBody>, server: Server) {
  // Bailian has OpenAI's code for an empty account as its code for too many tokens in a minute.
  const isBailian = server.preset?.dialect === 'bailian' || new URL(server.address).hostname.endsWith('.aliyuncs.com')
  if (isBailian && codes.includes('insufficient_quota')) return 'RATE_LIMIT'
  if (isDailyLimit) return 'QUOTA'
  if (isModerated) return 'CONTENT_FILTER'
  return PROVIDER_CODES.find(([, known]) => codes.some((code) => known.test(code)))?.[0]
}

/** The message is read only where providers have no code, and never decides whether a request is sent again. */
function statusCode(status: number, message: string, { model, address, preset }: Server): string {
  if (status === 401) return 'AUTH'
  if (status === 402) return 'QUOTA'
  if (status === 429) return 'RATE_LIMIT'
  if (status === 408 || status >= 500) return 'SERVER'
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
