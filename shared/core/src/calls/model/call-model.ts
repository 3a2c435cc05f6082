import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { GenerateOptions, Message, StreamChunk, ToolSchema } from '@deepseek-ai/dsh-llm'
import { promptMessage } from '../../host/messages.ts'
import { lesserEffort, type Route } from '../../host/models.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import type { Failure } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Charge } from '../../runs/ledger.ts'
import { addUsage, NO_USAGE, type Usage } from '../../runs/usage.ts'
import { maskFor } from '../masking.ts'
import { Reply, TOO_LONG } from './reply.ts'
import { nextRetry, type Retry } from './retry.ts'

/** Stands in for a session id. A real one can make the host attach that session's log to the call. */
const STAND_IN_SESSION = `confer-${randomUUID()}`
const providersNeedingSession = new Set<string>()

export interface ModelCall {
  /** A short fixed name for the ledger. */
  purpose: string
  route: Route
  chargeTo?: Charge
  system?: string
  prompt: string
  /** The provider that has seen `system` and `prompt` already. Any other gets them with their secrets masked. */
  knownTo?: string
  /** A request that this route has had before. It goes first, unchanged, so that it is cached. No tool is ever run. */
  prefix?: { system?: string; messages: readonly Message[]; tools?: ToolSchema[] }
  temperature?: number
  maxTokens?: number
  /** For all attempts together. */
  timeoutMs: number
  signal?: AbortSignal
  onChunk?(chunk: StreamChunk): void
  /** What has streamed so far is void. */
  onRetry?(): void
}

/** A failed call keeps the text that it had. */
export type ModelResult = {
  text: string
  reasoning: string
  calledTool: boolean
  usage: Usage
  ms: number
} & ({ ok: true } | { ok: false; failure: Failure })

/** One side call with no tool loop: capped, bounded in time, retried where that can help, and recorded. Never rejects. */
export function callModel(runtime: Runtime, call: ModelCall): Promise<ModelResult> {
  return runtime.track(callWithRetries(runtime, call))
}

async function callWithRetries(runtime: Runtime, call: ModelCall): Promise<ModelResult> {
  const startedAt = performance.now()
  const remainingMs = () => Math.max(0, call.timeoutMs - Math.round(performance.now() - startedAt))
  const limits = () => ({ timeoutMs: remainingMs(), signals: [call.signal, runtime.unloading] })
  const retries: Retry[] = []
  let { route, temperature } = call
  let usage = NO_USAGE
  let reply = new Reply()

  const result = (failure: Failure | undefined): ModelResult => {
    const { text, reasoning, calledTool } = reply
    const facts = { text, reasoning, calledTool, usage, ms: Math.round(performance.now() - startedAt) }
    return failure ? { ...facts, ok: false, failure } : { ...facts, ok: true }
  }

  for (;;) {
    const refusal = runtime.ledger.refusal(call.chargeTo)
    if (refusal) return result(refusal.failure)
    if (call.signal?.aborted) return result({ cause: 'stopped', message: 'Stopped before it finished.' })

    const attempt = (reply = new Reply())
    const attemptAt = performance.now()
    const withSession = providersNeedingSession.has(route.provider) || retries.some(addsSession)
    const request = requestFor({ ...call, route, temperature }, withSession)
    const streamed = await withDeadline(limits(), (signal) => stream(runtime, { ...request, signal }, attempt, call))
    const failure = streamed.ok ? attempt.failure : overall(streamed.failure, call)

    usage = addUsage(usage, attempt.usage)
    const spent = { usage: attempt.usage, ms: performance.now() - attemptAt }
    runtime.ledger.record({
      purpose: call.purpose,
      chargeTo: call.chargeTo,
      route,
      ...spent,
      outcome: failure?.cause ?? 'ok',
    })
    if (!failure && withSession) providersNeedingSession.add(route.provider)

    const retry = streamed.ok ? nextRetry(attempt, retries, remainingMs()) : undefined
    if (!retry) return result(failure)
    if (retry.kind === 'less-effort') {
      const reasoningEffort = await lesserEffort(runtime.ctx, route)
      if (reasoningEffort === undefined) return result(failure)
      route = { ...route, reasoningEffort }
    }
    if (retry.kind === 'without-temperature') {
      if (temperature === undefined) return result(failure)
      temperature = undefined
    }
    if (retry.kind === 'wait') {
      const waited = await withDeadline(limits(), (signal) => sleep(retry.delayMs, undefined, { signal }))
      if (!waited.ok) return result(overall(waited.failure, call))
    }
    retries.push(retry)
    call.onRetry?.()
  }
}

const addsSession = (retry: Retry) => retry.kind === 'with-session-id'

/** A timeout names the caller's limit, not what was left of it for the last attempt. */
function overall(failure: Failure, call: ModelCall): Failure {
  return failure.cause === 'timeout' ? { ...failure, message: `No result within ${call.timeoutMs / 1000} s.` } : failure
}

function requestFor(call: ModelCall, withSession: boolean): GenerateOptions {
  const { route, prefix, temperature, maxTokens } = call
  const mask = maskFor(route.provider, call.knownTo)
  const request = {
    provider: route.provider,
    model: route.model,
    reasoningEffort: route.reasoningEffort,
    messages: [...(prefix?.messages ?? []), promptMessage(mask(call.prompt))],
    system: prefix ? prefix.system : call.system && mask(call.system),
    tools: prefix?.tools,
    temperature,
    maxTokens,
    sessionId: withSession ? STAND_IN_SESSION : undefined,
  }
  return Object.fromEntries(Object.entries(request).filter(([, value]) => value !== undefined)) as never
}

async function stream(runtime: Runtime, request: GenerateOptions, reply: Reply, call: ModelCall): Promise<void> {
  for await (const chunk of runtime.ctx.llm.stream(request)) {
    if (request.signal?.aborted) return
    reply.push(chunk)
    if (reply.isTooLong) throw new Error(TOO_LONG)
    call.onChunk?.(chunk)
  }
}
