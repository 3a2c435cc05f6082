import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { GenerateOptions, Message, ToolSchema } from '@deepseek-ai/dsh-llm'
import { promptMessage } from '../../host/messages.ts'
import type { Route } from '../../host/models.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import { maskFor } from '../masking.ts'
import { lesserEffort } from '../request/fit.ts'
import { Sender, type Sending, type Sent } from '../request/sender.ts'
import { nextRetry, type Retry } from './retry.ts'

/** Stands in for a session id. A real one can make the host attach that session's log to the call. */
const STAND_IN_SESSION = `confer-${randomUUID()}`
const providersNeedingSession = new Set<string>()

export interface ModelCall extends Sending {
  route: Route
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
  /** What has streamed so far is void. */
  onRetry?(): void
}

export type ModelResult = Sent & { calledTool: boolean }

/** One side call with no tool loop: capped, bounded in time, retried where that can help, and recorded. Never rejects. */
export function callModel(runtime: Runtime, call: ModelCall): Promise<ModelResult> {
  return runtime.track(callInTime(runtime, call))
}

async function callInTime(runtime: Runtime, call: ModelCall): Promise<ModelResult> {
  const sender = new Sender(runtime, call)
  const limits = { timeoutMs: call.timeoutMs, signals: [call.signal, runtime.unloading] }
  const ended = await withDeadline(limits, (signal) => sendWithRetries(runtime, sender, { ...call, signal }))
  const result = sender.end(ended.ok ? sender.failure : sender.explain(ended.failure))
  return { ...result, calledTool: sender.reply.calledTool }
}

async function sendWithRetries(runtime: Runtime, sender: Sender, call: ModelCall & { signal: AbortSignal }) {
  const { signal } = call
  const endsAt = performance.now() + call.timeoutMs
  const retries: Retry[] = []
  let { route } = call
  for (;;) {
    const withSession = providersNeedingSession.has(route.provider) || retries.some(addsSession)
    const chunks = sender.send(requestFor({ ...call, route }, withSession), (sent) => runtime.ctx.llm.stream(sent))
    for await (const _chunk of chunks) signal.throwIfAborted()
    if (!sender.failure && withSession && !signal.aborted) providersNeedingSession.add(route.provider)

    const retry = nextRetry(sender.reply, retries, endsAt - performance.now())
    if (!retry) return
    if (retry.kind === 'less-effort') {
      const reasoningEffort = await lesserEffort(runtime, route)
      if (reasoningEffort === undefined) return
      route = { ...route, reasoningEffort }
    }
    if (retry.kind === 'wait') await sleep(retry.delayMs, undefined, { signal })
    signal.throwIfAborted()
    retries.push(retry)
    call.onRetry?.()
  }
}

const addsSession = (retry: Retry) => retry.kind === 'with-session-id'

function requestFor(call: ModelCall, withSession: boolean): GenerateOptions {
  const { route, prefix, temperature, maxTokens, signal } = call
  const mask = maskFor(route.provider, call.knownTo)
  return {
    provider: route.provider,
    model: route.model,
    reasoningEffort: route.reasoningEffort,
    messages: [...(prefix?.messages ?? []), promptMessage(mask(call.prompt))],
    system: prefix ? prefix.system : call.system && mask(call.system),
    tools: prefix?.tools,
    temperature,
    maxTokens,
    sessionId: withSession ? STAND_IN_SESSION : undefined,
    signal,
  } as GenerateOptions
}
