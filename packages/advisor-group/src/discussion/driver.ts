import { callModel } from '@dsh-confer/core/calls'
import { currentRoute, selectedRoute, type Route } from '@dsh-confer/core/host'
import { failure } from '@dsh-confer/core/outcome'
import { chargeOf } from '@dsh-confer/core/runs'
import type { ActiveRun } from './active-run.ts'
import { conclusionIn } from './agreement.ts'
import { MessageWriter, noReply } from './message-writer.ts'
import { mayConclude } from './next-move.ts'
import { deepenPrompt, DRIVER_SYSTEM, synthesisPrompt } from './prompts.ts'

const NO_MODEL = failure('unavailable', {
  en: 'The session has no model yet. Send a message first.',
  zh: '该会话还没有使用过模型，请先发送一条消息。',
})

/** Has the driver ask the next round's question, or conclude if it may and the advisors agree. */
export async function deepen(active: ActiveRun, round: number): Promise<void> {
  const { run } = active
  const writer = new MessageWriter({ kind: 'question', round }, active.signal)
  await drive(active, writer, 'deepen', deepenPrompt(active))

  const { message } = writer
  if (!run.stopWhenAgreed || message.state === 'stopped') return
  const text = conclusionIn(message.text)
  if (text !== undefined && mayConclude(run)) {
    Object.assign(run, { lastRound: round - 1, agreedEarly: true })
    if (text) Object.assign(message, { kind: 'synthesis', round: round - 1, text })
    else run.messages.pop()
  } else if ((!run.autoDeepen || text !== undefined) && message.state === 'done') {
    message.text = run.question
  }
}

export function synthesise(active: ActiveRun, round: number): Promise<void> {
  return drive(
    active,
    new MessageWriter({ kind: 'synthesis', round }, active.signal),
    'synthesis',
    synthesisPrompt(active),
  )
}

async function drive(active: ActiveRun, writer: MessageWriter, purpose: string, prompt: string): Promise<void> {
  active.run.messages.push(writer.message)
  const route = await driverRoute(active)
  if (!route) return writer.end(noReply(NO_MODEL))
  const reply = await callModel(active.runtime, {
    purpose,
    route,
    chargeTo: chargeOf(active.agent.session, active.run),
    system: DRIVER_SYSTEM,
    prompt,
    timeoutMs: active.config.discussion.driverTimeoutMs,
    signal: writer.signal,
    onChunk: writer.onChunk,
    onRetry: writer.discardReply,
  })
  writer.end(reply)
}

async function driverRoute({ agent, config }: ActiveRun): Promise<Route | undefined> {
  // Outside a Turn, the user may have picked another model since the last request.
  const current = agent.status === 'idle' ? await selectedRoute(agent) : currentRoute(agent.session)
  if (current) return current
  for (const { provider, model } of [config.discussion.driverModel ?? {}, agent.options]) {
    if (provider && model) return { provider, model }
  }
  return undefined
}
