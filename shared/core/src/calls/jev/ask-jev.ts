import { withDeadline } from '../../outcome/deadline.ts'
import { failed, succeeded, type Outcome } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Charge } from '../../runs/ledger.ts'
import { NO_USAGE, type Usage } from '../../runs/usage.ts'
import type { JevConfig } from './config.ts'
import { findEndpoint } from './endpoint.ts'
import { readAnswers, readUsage, type JevAnswers, type JevQuestions } from './questions.ts'
import { boundRequest, type JevState } from './request.ts'

export interface JevCall<Questions extends JevQuestions> {
  config: JevConfig
  /** A short fixed name for the ledger. */
  purpose: string
  chargeTo?: Charge
  /** What the questions are about. */
  state: JevState
  questions: Questions
  signal?: AbortSignal
}

/** It succeeds when at least one answer is usable. */
export type JevResult<Questions> = Outcome<JevAnswers<Questions>> & { usage: Usage; ms: number }

/** Asks Jev typed questions: masked, capped, bounded in size and time, and recorded. Never rejects. */
export function askJev<const Questions extends JevQuestions>(
  runtime: Runtime,
  call: JevCall<Questions>,
): Promise<JevResult<Questions>> {
  return runtime.track(ask(runtime, call))
}

async function ask<Questions extends JevQuestions>(
  runtime: Runtime,
  call: JevCall<Questions>,
): Promise<JevResult<Questions>> {
  const { config, purpose, chargeTo, questions } = call
  const { timeoutMs } = config
  const startedAt = performance.now()
  let sent: { reservation?: string } | undefined

  const limits = { timeoutMs, signals: [call.signal, runtime.unloading] }
  const ended =
    runtime.ledger.refusal(chargeTo) ??
    (await withDeadline(limits, async (signal) => {
      const request = boundRequest(call)
      if (!request.ok) return request
      const endpoint = await findEndpoint(runtime.ctx, config)
      if (!endpoint.ok) return endpoint
      const { post } = await import('./post.ts')
      const reserved = await runtime.ledger.reserve(chargeTo, () => JSON.stringify(request.value).length, signal)
      if (!reserved.ok) return reserved
      sent = { reservation: reserved.value }
      if (signal.aborted) runtime.ledger.release(reserved.value)
      return post(endpoint.value, request.value, { timeoutMs, signal })
    }))

  const reply = ended.ok ? ended.value : ended
  const outcome = reply.ok ? usableAnswers(reply.value, questions) : reply
  const spent = { usage: reply.ok ? readUsage(reply.value) : NO_USAGE, ms: Math.round(performance.now() - startedAt) }
  if (sent) {
    const route = { provider: config.provider, model: config.model }
    runtime.ledger.record({
      purpose,
      chargeTo,
      route,
      ...spent,
      ...sent,
      outcome: outcome.ok ? 'ok' : outcome.failure.cause,
    })
  }
  return { ...outcome, ...spent }
}

function usableAnswers<Questions extends JevQuestions>(reply: unknown, questions: Questions) {
  const answers = readAnswers(reply, questions)
  if (Object.keys(answers).length > 0) return succeeded(answers)
  return failed('unreadable', { en: "Jev's reply holds no usable answer.", zh: 'Jev 的回复中没有可用的答案。' })
}
