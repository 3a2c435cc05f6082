import type { Failure } from '@dsh-confer/core/outcome'
import { chargeOf, newRun, type Ending } from '@dsh-confer/core/runs'
import type { DeliberationConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import { printFindings } from '../reviews/report.ts'
import type { Deliberation, Role } from '../wire.ts'
import { newBranch, runBranch, type Bounds } from './branch.ts'
import type { BranchSpec } from './plan.ts'

export interface RunRequest extends Omit<Bounds, 'chargeTo' | 'signal'>, Pick<Deliberation, 'trigger' | 'changes'> {
  callId: string
  specs: BranchSpec[]
  /** Why there are no branches to run. */
  failure?: Failure
  answerIds?: string[]
  signal?: AbortSignal
  /** Whether the Primary is to be told of the result in a message. A tool's packets are its result instead. */
  publish?(run: Deliberation): Pick<Deliberation, 'delivery' | 'observed'>
}

/** Runs branches side by side, where the user can watch them. */
export async function runBranches({ runtime, runs, outbox }: Plugin, request: RunRequest): Promise<Deliberation> {
  const { callId, trigger, parent, changes, failure, answerIds = [] } = request
  const lanes = request.specs.map((spec) => ({ spec, branch: newBranch(spec) }))
  const branches = lanes.map(({ branch }) => branch)
  const run: Deliberation = { ...newRun(parent.session, callId), trigger, answerIds, branches, changes }

  async function work(signal: AbortSignal): Promise<Ending<Deliberation>> {
    if (failure) return { state: 'failed', failure }
    const bounds = { ...request, chargeTo: chargeOf(parent.session, run), signal }
    await Promise.all(
      lanes.map(({ spec, branch }) => runBranch(runtime, branch, spec, bounds).then(() => runs.save(run))),
    )
    // After Stop, a message in the inbox would open a Turn that the user did not ask for.
    if (signal.aborted) return { state: 'stopped' }
    const [first] = branches
    if (!first || branches.some(({ stopReason }) => stopReason === 'completed')) {
      return { state: 'done', ...request.publish?.(run) }
    }
    return { state: 'failed', failure: { cause: first.stopReason ?? 'error', message: first.diagnostic ?? '' } }
  }

  await runs.start(run, work, request.signal)
  printFindings(runtime, run)
  if (run.delivery) await outbox.send(parent.id)
  return run
}

/** A review that runs without the Primary asking. */
export function reviewSpec(
  { autoReview }: DeliberationConfig,
  label: string,
  role: Role = 'masked-review',
): BranchSpec {
  const { route, capability, provider } = autoReview
  return {
    label,
    role,
    route,
    capability,
    brief: {},
    projection: role === 'masked-review' ? { name: provider } : undefined,
  }
}
