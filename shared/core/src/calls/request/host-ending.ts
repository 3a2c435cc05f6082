import type { FinishReason, StreamChunk } from '@deepseek-ai/dsh-llm'
import type { Reply } from './reply.ts'

/** The host's adapter for other providers has no code or status for these, only these words. */
const NO_FINISH_REASON = /^Stream ended without finish_reason/
const NO_SUCH_PAGE = /^40[45]\b.*(not found|not allowed|no body|invalid url)/is

/**
 * Corrects how the host says that a stream ended, where it would otherwise ask again in vain. It does not show `[DONE]`,
 * so text and a count of its tokens on a stream that closed cleanly are taken for a whole reply.
 */
export function correctEnding(chunk: StreamChunk, reply: Reply, model: string): StreamChunk {
  if (chunk.type !== 'finish' || chunk.reason.kind !== 'error') return chunk
  const { failure } = chunk.reason
  const ending = (reason: FinishReason): StreamChunk => ({ type: 'finish', reason })
  const failing = (code: string) => ending({ kind: 'error', failure: { ...failure, code } })

  if (NO_SUCH_PAGE.test(failure.message)) {
    return failing(
      failure.message.includes(model) && /model/i.test(failure.message) ? 'UNKNOWN_MODEL' : 'WRONG_ADDRESS',
    )
  }
  if (!NO_FINISH_REASON.test(failure.message)) return chunk
  if (reply.usage.outputTokens > 0 && reply.size > 0) return ending({ kind: reply.calledTool ? 'tool-calls' : 'stop' })
  return reply.size === 0 && reply.usage.inputTokens === 0 ? failing('WRONG_ADDRESS') : chunk
}
