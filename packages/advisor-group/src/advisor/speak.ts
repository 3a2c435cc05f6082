import type { ModelCall } from '@dsh-confer/core/calls'
import { failure } from '@dsh-confer/core/outcome'
import { chargeOf } from '@dsh-confer/core/runs'
import type { Advisor } from '../config/advisor.ts'
import type { ActiveRun } from '../discussion/active-run.ts'
import { MessageWriter, noReply, type Reply } from '../discussion/message-writer.ts'
import { ADVISOR_SYSTEM } from '../discussion/prompts.ts'
import type { Message } from '../wire.ts'

const SKIPPED = { cause: 'skipped', message: 'The user skipped this advisor.', zh: '用户跳过了这位顾问。' }
const REMOVED = { en: 'This advisor is no longer in the settings.', zh: '设置中已没有这位顾问。' }

export interface Speaker {
  advisor: Advisor
  writer: MessageWriter
  /** All of a call to this advisor but the prompt. */
  call: Omit<ModelCall, 'prompt'> & { timeoutMs: number }
}

const skips = new WeakMap<Message, AbortController>()

/** Ends the wait for one advisor. False if its message is not being written in this process. */
export function skipSpeaker(message: Message): boolean {
  skips.get(message)?.abort(new Error(SKIPPED.message))
  return skips.has(message)
}

/** Adds one advisor's message to the run: what `ask` gets from it, or the reason that there is nothing. */
export async function speak(
  active: ActiveRun,
  heading: Pick<Message, 'kind' | 'round' | 'advisorId' | 'shown'>,
  ask: (speaker: Speaker) => Promise<Reply>,
): Promise<Message> {
  const skip = new AbortController()
  const writer = new MessageWriter(heading, AbortSignal.any([active.signal, skip.signal]))
  const { message } = writer
  active.run.messages.push(message)
  skips.set(message, skip)
  writer.end(await replyOf(active, writer, ask))
  skips.delete(message)
  if (skip.signal.aborted && message.state !== 'done') Object.assign(message, { state: 'failed', problem: SKIPPED })
  return message
}

async function replyOf(active: ActiveRun, writer: MessageWriter, ask: (speaker: Speaker) => Promise<Reply>) {
  const { agent, config, router, run } = active
  const advisor = config.advisors.find(({ id }) => id === writer.message.advisorId)
  if (!advisor) return noReply(failure('unavailable', REMOVED))
  const routed = await router.route(advisor, writer.signal)
  if (!routed.ok) return noReply(routed.failure)

  const call = {
    purpose: 'advisor',
    route: routed.value,
    chargeTo: chargeOf(agent.session, run),
    system: advisor.systemPrompt?.trim() || ADVISOR_SYSTEM,
    temperature: advisor.temperature,
    maxTokens: advisor.maxTokens,
    timeoutMs: advisor.timeoutMs ?? config.discussion.advisorTimeoutMs,
    signal: writer.signal,
    onChunk: writer.onChunk,
    onRetry: writer.discardReply,
  }
  return ask({ advisor, writer, call })
}
