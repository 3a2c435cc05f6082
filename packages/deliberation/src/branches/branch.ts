import { runChild, type ChildResult, type ReplySoFar } from '@dsh-confer/core/calls'
import type { Agent, StreamChunk } from '@dsh-confer/core/host'
import { explain, failureOfError, type Failure } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { tokensOf, type Charge } from '@dsh-confer/core/runs'
import type { Branch, Progress, StopReason } from '../wire.ts'
import { planBranch, type BranchSpec, type Origin, type Plan } from './plan.ts'
import { endingOf, reminderFor, type BranchEnding } from './reply.ts'
import { remindOnce, sourcesSeenBy, supervise } from './supervise.ts'

export interface Bounds extends Origin {
  chargeTo: Charge
  timeoutMs: number
  signal: AbortSignal
}

const HISTORY_BY_ROLE = {
  'independent-alternative': 'fresh',
  'trajectory-audit': 'fork',
  'masked-review': 'mid-fork',
  'change-review': 'fresh',
} as const

export function newBranch({ label, role, route, capability, share }: BranchSpec): Branch {
  const progress: Progress = { activity: 'starting', tokens: 0, startedAt: Date.now() }
  const branch: Branch = {
    label,
    role,
    history: HISTORY_BY_ROLE[role],
    route,
    capability,
    cleanup: 'not-started',
    progress,
  }
  return share ? { ...branch, share: { paths: share.paths } } : branch
}

/** Runs one branch to its end, keeping `branch` up to date for whoever watches it. Never rejects. */
export async function runBranch(runtime: Runtime, branch: Branch, spec: BranchSpec, bounds: Bounds): Promise<void> {
  const debug = (event: string) => bounds.config.debug && runtime.log(`${spec.role} in ${bounds.parent.id}: ${event}`)
  debug('starting')
  const {
    why,
    receipts = [],
    ...ending
  } = await attempt(runtime, branch, spec, bounds).catch((error: unknown): BranchEnding => ({
    stopReason: 'infrastructure-error',
    why: explain(failureOfError(error)),
  }))
  Object.assign(branch, why && { diagnostic: why.en }, ending)
  const progress = Object.assign(branch.progress, why && { why }, { endedAt: Date.now() })
  debug(`${ending.stopReason}, ${progress.endedAt - progress.startedAt} ms, ${progress.tokens} tokens`)

  if (receipts.length === 0) return
  runtime.ledger.score('finding', receipts.length)
  runtime.ledger.score('finding-quote-found', receipts.filter(Boolean).length)
}

async function attempt(runtime: Runtime, branch: Branch, spec: BranchSpec, bounds: Bounds): Promise<BranchEnding> {
  const { parent, config } = bounds
  const plan = await planBranch(runtime.ctx, spec, bounds)
  if ('skip' in plan) return { stopReason: plan.skip, why: plan.why }
  describePlan(branch, plan)

  let child: Agent | undefined
  let truncated = false
  const result = await runChild(runtime, {
    purpose: spec.role,
    chargeTo: bounds.chargeTo,
    parent,
    provider: plan.history.native ? config.forkProvider : config.freshProvider,
    label: spec.label,
    prompt: plan.prompt,
    route: plan.route,
    maxTokens: plan.maxTokens,
    tools: { allows: (name) => plan.tools.includes(name), keepListed: plan.sharesPrefix },
    maxDepth: config.maxDepth,
    timeoutMs: bounds.timeoutMs,
    signal: bounds.signal,
    onChunk(chunk, reply) {
      if (chunk.type === 'finish') truncated = chunk.reason.kind === 'max-tokens'
      follow(branch.progress, chunk, reply)
    },
    onStart(started) {
      supervise(started, spec.role, plan)
      remindOnce(started, (reply) => (truncated ? undefined : reminderFor(spec, reply)))
      child = started
      branch.runId = started.id
    },
  })
  branch.progress.tokens = tokensOf(result.usage)
  if (result.withoutTools && plan.tools.length > 0) branch.progress.withoutTools = true
  branch.cleanup = result.cleanup
  if (!result.ok) return { stopReason: stopReasonOf(result), why: explain(result.failure) }
  return endingOf(spec, result.text, child ? sourcesSeenBy(child, plan) : [])
}

function describePlan(branch: Branch, { route, history, size }: Plan): void {
  const { projectedSteps } = history
  branch.progress.model = `${route.provider}/${route.model}`
  branch.omitted = history.omitted
  if (branch.role === 'trajectory-audit' && !history.native) branch.history = 'fresh'
  if (branch.role !== 'masked-review') return
  branch.historyWindow =
    typeof size === 'number'
      ? { kind: 'recent-steps', requestedSteps: size, projectedSteps }
      : { kind: 'current-turn', projectedSteps }
}

function follow(progress: Progress, chunk: StreamChunk, reply: ReplySoFar): void {
  if (chunk.type === 'reasoning-delta') progress.activity = 'thinking'
  if (chunk.type === 'text-delta') progress.activity = reply.text === '' ? 'thinking' : 'writing'
  if (chunk.type === 'tool-call-delta') progress.activity = 'using-tools'
  if (chunk.type !== 'usage') return
  const { inputTokens, outputTokens, cacheReadTokens = 0, cacheWriteTokens = 0 } = chunk.usage
  progress.tokens += inputTokens + outputTokens + cacheReadTokens + cacheWriteTokens
}

function stopReasonOf({ failure, sessionId, stopReason }: ChildResult & { failure: Failure }): StopReason {
  if (failure.cause === 'stopped') return 'aborted'
  if (failure.cause === 'token-cap') return 'token-cap'
  if (stopReason === undefined && failure.cause === 'timeout') return 'timeout'
  if (sessionId === undefined) return 'startup-error'
  if (stopReason !== 'completed') return stopReason ?? (failure.cause === 'error' ? 'infrastructure-error' : 'error')
  return failure.cause === 'empty' ? 'missing-structured-result' : 'error'
}
