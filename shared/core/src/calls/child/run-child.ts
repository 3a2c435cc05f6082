import type { Agent } from '@deepseek-ai/dsh-agent'
import { isAgentLoopRequest, type ContentBlock, type GenerateOptions } from '@deepseek-ai/dsh-llm'
import type { SubagentResult } from '@deepseek-ai/dsh-subagent'
import type { ObjectJsonSchema } from '@deepseek-ai/dsh-tools'
import { currentRoute, type Route } from '../../host/models.ts'
import { setWholePrompt } from '../../host/prompt.ts'
import { markConferChild } from '../../host/registry.ts'
import { pinRoute } from '../../host/selection.ts'
import { startSubagent } from '../../host/subagents.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import { failure, type Failure } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import { ENDED_HERE, Sender, type Chunks, type Sending, type Sent } from '../request/sender.ts'
import { interceptCalls } from './child-calls.ts'
import { restrictTools, type ToolLimits } from './confine.ts'
import { retryWithLessEffort } from './less-effort.ts'
import { maskContent, maskMessage, maskRequest, maskToolResults } from './mask-child.ts'
import { giveOneTask, STAND_IN } from './one-task.ts'

const CLEANUP = { timeoutMs: 10_000 }
const ENDED_EARLY = { en: 'The agent ended before it answered.', zh: '智能体还没回答就结束了。' }

export interface ChildTask extends Sending {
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

export type ChildResult = Sent & {
  /** Absent if the child never started. */
  sessionId?: string
  /** The host's word for how the child ended. Absent if it was cut short or never started. */
  stopReason?: SubagentResult['stopReason']
  structured?: unknown
  cleanup: 'completed' | 'failed' | 'not-started'
}

/** Runs a restricted host child to its end and disposes of it. Never rejects. */
export function runChild(runtime: Runtime, task: ChildTask): Promise<ChildResult> {
  return runtime.track(run(runtime, task))
}

async function run(runtime: Runtime, task: ChildTask): Promise<ChildResult> {
  const sender = new Sender(runtime, task)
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
          adopt(runtime, child, task, sender)
          sessionId = child.id
        },
      )
      return (await starting).result
    }))

  const ending = ended.ok ? failureOf(ended.value, sender) : sender.explain(ended.failure)
  const cleanup = await dispose(starting)
  const { stopReason, structured } = ended.ok ? ended.value : ({} as Partial<SubagentResult>)
  return { ...sender.end(ending), sessionId, stopReason, structured, cleanup }
}

function adopt(runtime: Runtime, child: Agent, task: ChildTask, sender: Sender): void {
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
  const watchEffort = retryWithLessEffort(runtime, child, sender, useEffort)
  // The host can be set to repeat every call that fails.
  child.ctx.on('agent/request-error', async (error, next) => (error.failure.code === ENDED_HERE ? undefined : next()), {
    prepend: true,
  })
  interceptCalls(runtime.ctx, child, (request, send) => {
    const stream = (sent: GenerateOptions) => task.rewrite?.(send(sent), sent.tools ? tools : []) ?? send(sent)
    // Compaction is paid for too, but is not the child's answer.
    const aside = !isAgentLoopRequest(request)
    return watchEffort(request, sender.send(masks ? maskRequest(request) : request, stream, { aside }))
  })
  task.onStart?.(child, tools)
}

function failureOf(result: SubagentResult, sender: Sender): Failure | undefined {
  if (result.stopReason === 'aborted') return failure('stopped')
  if (sender.failure || result.stopReason === 'completed') return sender.failure
  return failure('error', result.diagnostic ?? ENDED_EARLY)
}

async function dispose(starting: ReturnType<typeof startSubagent> | undefined): Promise<ChildResult['cleanup']> {
  const disposed = await withDeadline(CLEANUP, async () => {
    const running = await starting?.catch(() => undefined)
    await running?.dispose()
    return running ? 'completed' : 'not-started'
  })
  return disposed.ok ? disposed.value : 'failed'
}
