import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SubagentResult } from '@deepseek-ai/dsh-subagent'
import type { ObjectJsonSchema } from '@deepseek-ai/dsh-tools'
import { currentRoute, type Route } from '../../host/models.ts'
import { setWholePrompt } from '../../host/prompt.ts'
import { markConferChild } from '../../host/registry.ts'
import { pinRoute } from '../../host/selection.ts'
import { startSubagent } from '../../host/subagents.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import type { Failure } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Usage } from '../../runs/usage.ts'
import { interceptCalls, type Chunks } from './child-calls.ts'
import { restrictTools, type ToolLimits } from './confine.ts'
import { retryWithLessEffort } from './less-effort.ts'
import { maskContent, maskMessage, maskRequest, maskToolResults } from './mask-child.ts'
import { ChildMeter, type Metered } from './meter.ts'
import { giveOneTask, STAND_IN } from './one-task.ts'

const CLEANUP = { timeoutMs: 10_000 }

export interface ChildTask extends Metered {
  parent: Agent
  /** A host subagent provider: `spawn` starts fresh, and `fork` with the parent's completed Turns. */
  provider: string
  label: string
  /** The host does not act on anything in it. */
  prompt: ContentBlock[]
  route: Route
  tools: ToolLimits
  /** Replaces the host's prompt and context. */
  system?: string
  /** All that a child is sent is always masked on the way to another provider than the parent's. */
  alwaysMask?: boolean
  temperature?: number
  maxTokens?: number
  outputSchema?: ObjectJsonSchema
  maxDepth?: number
  timeoutMs: number
  signal?: AbortSignal
  /** Changes each reply before the host reads it. `tools` are those that the child may call. */
  rewrite?(chunks: Chunks, tools: string[]): Chunks
  /** Runs before the child's first Step. What it registers on `child.ctx` ends with the child. */
  onStart?(child: Agent, tools: string[]): void
}

export type ChildResult = {
  /** Absent if the child never started. */
  sessionId?: string
  /** The host's word for how the child ended. Absent if it was cut short or never started. */
  stopReason?: SubagentResult['stopReason']
  /** The text of its last reply, whole or not. */
  text: string
  structured?: unknown
  usage: Usage
  ms: number
  cleanup: 'completed' | 'failed' | 'not-started'
} & ({ ok: true } | { ok: false; failure: Failure })

/** Runs a restricted host child to its end and disposes of it. Never rejects. */
export function runChild(runtime: Runtime, task: ChildTask): Promise<ChildResult> {
  return runtime.track(run(runtime, task))
}

async function run(runtime: Runtime, task: ChildTask): Promise<ChildResult> {
  const startedAt = performance.now()
  const meter = new ChildMeter(runtime, task)
  let sessionId: string | undefined
  let starting: ReturnType<typeof startSubagent> | undefined

  const limits = { timeoutMs: task.timeoutMs, signals: [task.signal, runtime.unloading] }
  const ended =
    runtime.ledger.refusal(task.chargeTo) ??
    (await withDeadline(limits, async (signal) => {
      const { parent, outputSchema, maxDepth, route } = task
      const request = {
        parent,
        prompt: STAND_IN,
        outputSchema,
        maxDepth,
        agentOptions: { provider: route.provider, model: route.model },
      }
      starting = startSubagent(
        runtime.ctx,
        { provider: task.provider, label: task.label, request, signal },
        (child) => {
          adopt(runtime, child, task, meter)
          sessionId = child.id
        },
      )
      return (await starting).result
    }))

  const cleanup = await dispose(starting)
  const { stopReason, structured } = ended.ok ? ended.value : ({} as Partial<SubagentResult>)
  const { usage, reply } = meter
  const ms = Math.round(performance.now() - startedAt)
  const facts = { sessionId, stopReason, structured, text: reply.text, usage, ms, cleanup }
  const failure = ended.ok ? failureOf(ended.value, meter) : ended.failure
  return failure ? { ...facts, ok: false, failure } : { ...facts, ok: true }
}

function adopt(runtime: Runtime, child: Agent, task: ChildTask, meter: ChildMeter): void {
  markConferChild(child.session)
  const tools = restrictTools(child, task.tools)
  const { system, prompt } = task
  const masks = task.alwaysMask || task.route.provider !== currentRoute(task.parent.session)?.provider
  if (system !== undefined) setWholePrompt(child, system)
  giveOneTask(child, masks ? maskContent(prompt) : prompt, (context) => {
    if (system !== undefined) return []
    return masks ? context.map(maskMessage) : context
  })
  if (masks) maskToolResults(child)
  const useEffort = pinRoute(child, task.route, { temperature: task.temperature, maxTokens: task.maxTokens })
  const watchEffort = retryWithLessEffort(runtime, child, useEffort)
  meter.holdToCaps(child)
  interceptCalls(runtime.ctx, child, (request, send) => {
    const chunks = send(masks ? maskRequest(request) : request)
    // The meter is inside, so that it records the call as it really ended.
    return watchEffort(request, meter.tap(request, task.rewrite?.(chunks, tools) ?? chunks))
  })
  task.onStart?.(child, tools)
}

function failureOf(result: SubagentResult, meter: ChildMeter): Failure | undefined {
  if (result.stopReason === 'aborted') return { cause: 'stopped', message: 'Stopped before it finished.' }
  if (meter.failure || result.stopReason === 'completed') return meter.failure
  return { cause: 'error', message: result.diagnostic ?? `The child ended with "${result.stopReason}".` }
}

async function dispose(starting: ReturnType<typeof startSubagent> | undefined): Promise<ChildResult['cleanup']> {
  const disposed = await withDeadline(CLEANUP, async () => {
    const running = await starting?.catch(() => undefined)
    await running?.dispose()
    return running ? 'completed' : 'not-started'
  })
  return disposed.ok ? disposed.value : 'failed'
}
