import { once } from 'node:events'
import { callModel, maskFor, type ModelCall, type ModelResult } from '@dsh-confer/core/calls'
import {
  currentRoute,
  lastRequestOf,
  loggedSandbox,
  readSessionHistory,
  readSessionLog,
  toolResultOf,
} from '@dsh-confer/core/host'
import type { Message } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import { withoutPrivateExchanges } from '../privacy/history.ts'
import { failure, noting, type Ending, type OpenAsk } from './ask.ts'
import { NOTES } from './notes.ts'
import { questionForCopy } from './wording.ts'

/** The call ends this much before the ask, in time to name an error that it was still repeating. */
const MARGIN_MS = 100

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
  if (!request) return failure('delivery-failed', NOTES.noHistory)
  const history = await readSessionHistory(runtime.ctx, ask.targetSessionId)
  const isHidden = (id: string) => id !== ask.sessionId && runtime.privacy.isPrivate(id)
  const messages = withoutOpenCalls(withoutPrivateExchanges(history, isHidden))
  const prefix = { system: request.system, messages }

  const { provider, model, reasoningEffort, temperature, maxTokens } = request.config
  const knownTo = currentRoute(asker.session)?.provider
  const mask = maskFor(provider, knownTo)
  const now = Date.now()
  update({ deliveredAt: now, takenAt: now, sandboxes: [...ask.sandboxes, loggedSandbox(runtime.ctx, log)] })

  const call: Omit<ModelCall, 'timeoutMs'> = {
    purpose: 'ask-copy',
    chargeTo: chargeOf(asker.session, ask),
    route: { provider, model, reasoningEffort },
    prompt: questionForCopy({ from: ask.askerName, question: open.question, context: open.context }),
    knownTo,
    temperature,
    maxTokens,
    signal,
    onChunk(chunk, soFar) {
      if (chunk.type === 'text-delta' && chunk.text.includes('\n')) update({ answer: mask(soFar.text) })
    },
  }
  const callWith = (tools?: typeof request.tools) =>
    callModel(runtime, {
      ...call,
      prefix: { ...prefix, tools },
      timeoutMs: Math.max(1, ask.deadline - Date.now() - MARGIN_MS),
    })

  let reply = await callWith(request.tools)
  // The tools are listed only for the cache's sake. A model that reaches for one is asked again without them.
  if (reply.ok && reply.calledTool) reply = await callWith()
  update({ answer: mask(reply.text.trim()) })
  // A plain timeout is the ask's to report, with the wait that the asker chose.
  if (!reply.ok && reply.failure.cause === 'timeout' && ask.deadline - Date.now() <= 2 * MARGIN_MS && !signal.aborted) {
    await once(signal, 'abort')
  }
  return endingOf(reply)
}

function endingOf(reply: ModelResult): Ending {
  if (reply.ok) {
    const usable = !reply.calledTool && reply.text.trim() !== ''
    return usable ? { state: 'done' } : failure('no-answer', NOTES.needsTools)
  }
  const { cause } = reply.failure
  const { en, zh } = explain(reply.failure)
  const cutShort = (cause === 'truncated' || cause === 'cut') && reply.text.trim() !== ''
  if (cutShort)
    return {
      state: 'done',
      partial: true,
      ...noting({ en: `The answer is cut short. ${en}`, zh: `回答不完整。${zh}` }),
    }
  return failure(cause === 'token-cap' ? cause : 'no-answer', { en: `The copy gave no answer. ${en}`, zh })
}
