import { callModel, maskFor, type ModelCall, type ModelResult } from '@dsh-confer/core/calls'
import { currentRoute, lastRequestOf, loggedSandbox } from '@dsh-confer/core/host'
import { readSessionHistory, readSessionLog, toolResultOf } from '@dsh-confer/core/host'
import type { Message } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import { failure, type Ending, type OpenAsk } from './ask.ts'
import { questionForCopy } from './wording.ts'

/** Providers refuse a tool call that has no result, which is where a busy session's history ends. */
function withoutOpenCalls(history: readonly Message[]): readonly Message[] {
  const last = history.findLastIndex((message) => message.role === 'assistant')
  const answered = new Set(history.slice(last + 1).map((message) => toolResultOf(message)?.callId))
  const isOpen = history[last]?.content.some((block) => block.type === 'tool-call' && !answered.has(block.id))
  return isOpen ? history.slice(0, last) : history
}

/** Repeats the target's own request with the question added, so its cached prefix serves and its log is untouched. */
export async function askACopy(runtime: Runtime, open: OpenAsk, signal: AbortSignal): Promise<Ending> {
  const { ask, asker, update } = open
  const log = await readSessionLog(runtime.ctx, ask.targetSessionId, signal)
  const request = lastRequestOf(log.events)
  if (!request) return failure('delivery-failed', 'That session has no history to answer from.')
  const messages = withoutOpenCalls(await readSessionHistory(runtime.ctx, ask.targetSessionId))
  const prefix = { system: request.system, messages }

  const { provider, model, reasoningEffort, temperature, maxTokens } = request.config
  const knownTo = currentRoute(asker.session)?.provider
  const mask = maskFor(provider, knownTo)
  const now = Date.now()
  update({ deliveredAt: now, takenAt: now, sandboxes: [...ask.sandboxes, loggedSandbox(runtime.ctx, log)] })

  let streamed = ''
  const call: ModelCall = {
    purpose: 'ask-copy',
    chargeTo: chargeOf(asker.session, ask),
    route: { provider, model, reasoningEffort },
    prompt: questionForCopy({ from: ask.askerName, question: open.question, context: open.context }),
    knownTo,
    temperature,
    maxTokens,
    // The ask's own deadline comes first, and is the one that is reported.
    timeoutMs: ask.deadline - now + 1000,
    signal,
    onChunk(chunk) {
      if (chunk.type !== 'text-delta') return
      streamed += chunk.text
      if (chunk.text.includes('\n')) update({ answer: mask(streamed) })
    },
    onRetry: () => (streamed = ''),
  }

  let reply = await callModel(runtime, { ...call, prefix: { ...prefix, tools: request.tools } })
  // The tools are listed only for the cache's sake. A model that reaches for one is asked again without them.
  if (reply.ok && reply.calledTool) {
    streamed = ''
    reply = await callModel(runtime, { ...call, prefix })
  }
  update({ answer: mask(reply.text.trim()) })
  return endingOf(reply)
}

function endingOf(reply: ModelResult): Ending {
  if (reply.ok) {
    const usable = !reply.calledTool && reply.text.trim() !== ''
    return usable
      ? { state: 'done' }
      : failure('no-answer', 'The copy could not answer without tools. Try via "session".')
  }
  const { cause, message } = reply.failure
  const cutShort = (cause === 'truncated' || cause === 'cut') && reply.text.trim() !== ''
  if (cutShort) return { state: 'done', partial: true, note: `The answer is cut short. ${message}` }
  return failure(cause === 'token-cap' ? cause : 'no-answer', `The copy gave no answer. ${message}`)
}
