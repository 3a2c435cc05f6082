import type { LlmFailure } from '@deepseek-ai/dsh-llm'
import { CAUSES } from '../../outcome/causes.ts'
import { failure, quoting, type Failure, type FailureCause } from '../../outcome/outcome.ts'
import { maskSecrets } from '../../text/index.ts'

const READ_CHARS = 8000
const QUOTED_CHARS = 300

const CAUSE_BY_CODE: Record<string, FailureCause> = {
  AUTH: 'auth',
  INVALID_CREDENTIAL: 'auth',
  MISSING_CREDENTIAL: 'auth',
  ACCOUNT_SIGN_IN_REQUIRED: 'auth',
  ACCOUNT_TOKEN_INVALID: 'auth',
  QUOTA: 'quota',
  ACCOUNT_QUOTA: 'quota',
  RATE_LIMIT: 'rate-limit',
  SERVER: 'server',
  TRANSPORT: 'unreachable',
  TIMEOUT: 'timeout',
  WRONG_ADDRESS: 'address',
  UNKNOWN_MODEL: 'no-model',
  NO_ADAPTER: 'unavailable',
  CONTEXT_WINDOW_EXCEEDED: 'context',
  CONTENT_FILTER: 'filtered',
  INVALID_REQUEST: 'rejected',
  UNSUPPORTED_REASONING_EFFORT: 'rejected',
  EMPTY_RESPONSE: 'empty',
  STREAM_CLOSED: 'cut',
  MALFORMED_RESPONSE: 'unreadable',
}
/** The host's words for these would tell a user nothing. */
const OWN_WORDS: Record<string, Failure> = {
  NO_STREAM: failure('address', {
    en: 'The server sent no stream. Its address may lack /v1 at its end, or it may not stream its replies.',
    zh: '服务器没有返回流式回复：地址末尾可能缺少 /v1，也可能是它不支持流式输出。',
  }),
  IDLE_LIMIT: failure('timeout', {
    en: "The server was silent for longer than DSH waits on this provider. For a slow model, raise DSH's idle limit.",
    zh: '服务器的沉默时间超过了 DSH 对该服务商的等待上限。模型较慢时，请调高 DSH 的空闲时限。',
  }),
}
const NO_PROVIDER = { en: 'DSH has no such provider.', zh: 'DSH 中没有这个服务商。' }

/** Matched, not parsed, since a body is often cut or follows other text. Python servers use single quotes. */
const SENTENCE_IN_BODY = /["'](?:message|msg|detail|error)["']\s*:\s*(?:"((?:[^"\\]|\\.)*)|'((?:[^'\\]|\\.)*))/
const BODY = /[[{]\s*(?:["'{]|[}\]])|<(?:!doctype|html|head|body|\?xml)/i

/** A model call's error as a user reads it: our words for its cause, then the status and the server's own sentence. */
export function providerFailure(error: LlmFailure, midReply = false): Failure {
  const own = OWN_WORDS[error.code]
  if (own) return own
  // The host's adapter for other providers gives the status only as the start of the message.
  const [, leadingStatus, message = ''] = /^(?:([45]\d\d)\b[: ]*)?(.*)/s.exec(error.message.slice(0, READ_CHARS)) ?? []
  const { code, status = Number(leadingStatus) } = error
  const general = CAUSE_BY_CODE[code] ?? causeOfStatus(status)
  const known = general === 'rejected' && status === 404 && /model|模型/i.test(message) ? 'no-model' : general
  const cause = midReply && (known === 'unreachable' || known === 'error') ? 'cut' : known
  if (cause === 'empty') return failure(cause)

  // Providers echo keys in their errors.
  const sentence = maskSecrets(sentenceIn(message)).replaceAll(/\s+/g, ' ').trim()
  const words = sentence.length > QUOTED_CHARS ? `${sentence.slice(0, QUOTED_CHARS).toWellFormed()}…` : sentence
  const detail = [status && `HTTP ${status}`, words].filter(Boolean).join(': ')
  return failure(cause, quoting(code === 'NO_ADAPTER' ? NO_PROVIDER : CAUSES[cause], detail))
}

function causeOfStatus(status: number): FailureCause {
  if (status === 401 || status === 403) return 'auth'
  if (status === 402) return 'quota'
  if (status === 429) return 'rate-limit'
  if (status >= 500) return 'server'
  return status >= 400 ? 'rejected' : 'error'
}

/** Gateways wrap the body of the server behind them in their own, so this may go several levels down. */
function sentenceIn(message: string): string {
  const bodyAt = message.search(BODY)
  if (bodyAt === -1) return message
  const [, double, single] = SENTENCE_IN_BODY.exec(message.slice(bodyAt)) ?? []
  const inner = double ?? single
  return inner === undefined ? message.slice(0, bodyAt).replace(/[\s:-]+$/, '') : sentenceIn(unescaped(inner))
}

function unescaped(text: string): string {
  return text.replaceAll(/\\(?:u([\da-f]{4})|(.))/gi, (_escape, hex?: string, character: string = '') =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : character.replace(/[nrt]/, ' '),
  )
}
