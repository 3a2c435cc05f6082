import { callModel } from '@dsh-confer/core/calls'
import { currentRoute, selectedRoute, type Route } from '@dsh-confer/core/host'
import { chargeOf } from '@dsh-confer/core/runs'
import { conclusionIn } from './agreement.ts'
import type { Floor } from './floor.ts'
import { deepenPrompt, DRIVER_SYSTEM, synthesisPrompt } from './prompts.ts'
import { Speech, unspoken } from './speech.ts'

/** Has the driver ask the next round's question, or conclude if it may and the advisors agree. */
export async function deepen(floor: Floor, round: number): Promise<void> {
  const { sitting } = floor
  const speech = new Speech({ kind: 'question', round }, floor.signal)
  await drive(floor, speech, 'deepen', deepenPrompt(floor))

  const { message } = speech
  if (!sitting.stopWhenAgreed || message.state === 'stopped') return
  const text = conclusionIn(message.text)
  if (text !== undefined) {
    Object.assign(sitting, { lastRound: round - 1, agreedEarly: true })
    if (text) Object.assign(message, { kind: 'synthesis', round: round - 1, text })
    else sitting.messages.pop()
  } else if (!sitting.autoDeepen && message.state === 'done') {
    message.text = sitting.question
  }
}

export function synthesise(floor: Floor, round: number): Promise<void> {
  return drive(floor, new Speech({ kind: 'synthesis', round }, floor.signal), 'synthesis', synthesisPrompt(floor))
}

async function drive(floor: Floor, speech: Speech, purpose: string, prompt: string): Promise<void> {
  floor.sitting.messages.push(speech.message)
  const route = await driverRoute(floor)
  if (!route) {
    const message = 'The session has no model yet. Set discussion.driverModel, or send a message first.'
    return speech.end(unspoken({ cause: 'unavailable', message }))
  }
  const spoken = await callModel(floor.runtime, {
    purpose,
    route,
    chargeTo: chargeOf(floor.agent.session),
    system: DRIVER_SYSTEM,
    prompt,
    timeoutMs: floor.config.discussion.driverTimeoutMs,
    signal: speech.signal,
    onChunk: speech.onChunk,
    onRetry: speech.discardReply,
  })
  speech.end(spoken)
}

async function driverRoute({ agent, config }: Floor): Promise<Route | undefined> {
  // Outside a Turn, the user may have picked another model since the last request.
  const current = agent.status === 'idle' ? await selectedRoute(agent) : currentRoute(agent.session)
  if (current) return current
  for (const { provider, model } of [config.discussion.driverModel ?? {}, agent.options]) {
    if (provider && model) return { provider, model }
  }
  return undefined
}
