import type { FinishReason, LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm'
import { readErrorBody } from './error-body.ts'
import { errorCode } from './error-code.ts'
import type { Reply } from './reply.ts'

/** The host's adapters have no code or status of their own for these, only these words. */
const NO_FINISH_REASON = /^Stream ended without finish_reason/
const NO_SUCH_PAGE = /^40[45]\b.*(not found|not allowed|no body|invalid url)/is
const IDLE_LIMIT = /\bstream idle timeout\b/
/** `429: {…}`, `429 {…}`, `OpenAI API error (429): {…}` or the body alone. */
const STATUS_AND_BODY = /^(?:(?:[\w ]{1,40}\()?([45]\d\d)\b[): ]*)?(.*)/s

/**
 * Corrects how the host says that a stream ended, where it would otherwise ask again in vain. It does not show `[DONE]`,
 * so text and a count of its tokens on a stream that closed cleanly are taken for a whole reply.
 */
export function correctEnding(chunk: StreamChunk, reply: Reply, model: string): StreamChunk {
  if (chunk.type !== 'finish' || chunk.reason.kind !== 'error') return chunk
  const { failure } = chunk.reason
  const ending = (reason: FinishReason): StreamChunk => ({ type: 'finish', reason })
  const failing = (changes: Partial<LlmFailure>) => ending({ kind: 'error', failure: { ...failure, ...changes } })

  if (NO_SUCH_PAGE.test(failure.message)) {
    const namesModel = failure.message.includes(model) && /model/i.test(failure.message)
    return failing({ code: namesModel ? 'UNKNOWN_MODEL' : 'WRONG_ADDRESS' })
  }
  if (failure.code === 'TIMEOUT' && IDLE_LIMIT.test(failure.message)) return failing({ code: 'IDLE_LIMIT' })
  if (!NO_FINISH_REASON.test(failure.message)) return failing(reclassed(failure))
  if (reply.usage.outputTokens > 0 && reply.size > 0) return ending({ kind: reply.calledTool ? 'tool-calls' : 'stop' })
  return reply.size === 0 && reply.usage.inputTokens === 0 ? failing({ code: 'NO_STREAM' }) : chunk
}

/** The host's adapter for other providers classes an error by its wording, but quotes its status and body. */
function reclassed({ code, status, message }: LlmFailure): Partial<LlmFailure> {
  if (status !== undefined) return {}
  const [, quotedStatus, quoted = ''] = STATUS_AND_BODY.exec(message) ?? []
  const body = readErrorBody(quoted)
  // With no body to read a code from, the wording is all there is.
  if (body.message === undefined && body.status === undefined) return {}
  const known = errorCode(body, Number(quotedStatus ?? body.status))
  // Local servers report a full context as a 500, and the host compacts a child on that code.
  if (known === undefined || (known === 'SERVER' && code === 'CONTEXT_WINDOW_EXCEEDED')) return {}
  return { code: known, ...(body.retryDelayMs > 0 && { providerRetryAfterMs: Math.ceil(body.retryDelayMs) }) }
}
