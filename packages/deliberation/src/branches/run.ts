import { chargeOf, newRun, type Ending } from '@dsh-confer/core/runs'
import type { DeliberationConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import type { Branch, Deliberation } from '../wire.ts'
import { newBranch, runBranch, type Bounds } from './branch.ts'
import type { BranchSpec } from './plan.ts'

interface RunRequest extends Omit<Bounds, 'chargeTo'>, Pick<Deliberation, 'trigger'> {
  callId: string
  specs: BranchSpec[]
  answerIds?: string[]
  /** Whether the Primary is to be told of the result in a message. A tool's packets are its result instead. */
  publish?(branches: Branch[]): Pick<Deliberation, 'delivery' | 'observed'>
}

/** Runs branches side by side, where the user can watch them. */
export async function runBranches({ runtime, runs, outbox }: Plugin, request: RunRequest): Promise<Deliberation> {
  const { callId, trigger, parent, answerIds = [] } = request
  const lanes = request.specs.map((spec) => ({ spec, branch: newBranch(spec) }))
  const branches = lanes.map(({ branch }) => branch)
  const run: Deliberation = { ...newRun(parent.session, callId), trigger, answerIds, branches }

  async function work(signal: AbortSignal): Promise<Ending<Deliberation>> {
    const bounds = { ...request, chargeTo: chargeOf(parent.session, run), signal }
    await Promise.all(
      lanes.map(({ spec, branch }) => runBranch(runtime, branch, spec, bounds).then(() => runs.save(run))),
    )
    // After Stop, a message in the inbox would open a Turn that the user did not ask for.
    if (signal.aborted) return { state: 'stopped' }
    if (branches.some(({ packet }) => packet)) return { state: 'done', ...request.publish?.(branches) }
    const { stopReason = 'error', diagnostic = '' } = branches[0] ?? {}
    return { state: 'failed', failure: { cause: stopReason, message: diagnostic } }
  }

  await runs.start(run, work, request.signal)
  if (run.delivery) await outbox.send(parent.id)
  return run
}

/** The masked review that runs without the Primary asking. */
export function reviewSpec({ autoReview }: DeliberationConfig, label: string): BranchSpec {
  const { route, capability, provider } = autoReview
  return { label, role: 'masked-review', route, capability, brief: {}, projection: { name: provider } }
}
