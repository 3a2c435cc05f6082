import type { PluginParts } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import { newBranch, runBranch, type Bounds } from './branch.ts'
import type { DeliberationConfig } from './config.ts'
import type { Journal } from './journal.ts'
import type { BranchSpec } from './plan.ts'
import type { Run } from './types.ts'

export interface Plugin extends PluginParts<DeliberationConfig> {
  journal: Journal
}

interface RunRequest extends Bounds, Pick<Run, 'id' | 'trigger'> {
  specs: BranchSpec[]
  answerIds?: string[]
  /** Runs once every branch has ended, before the run is stored. */
  deliver?(run: Run): Run['delivery']
}

/** Runs branches side by side, where the user can watch them. */
export async function runBranches({ runtime, journal }: Plugin, request: RunRequest): Promise<Run> {
  const { id, trigger, parent, answerIds = [] } = request
  const lanes = request.specs.map((spec) => ({ spec, branch: newBranch(spec) }))
  const branches = lanes.map(({ branch }) => branch)
  const run: Run = { id, trigger, turn: chargeOf(parent.session).turn, answerIds, branches }

  const recorded = journal.record(parent.id, run, async (cancelled) => {
    const bounds = { ...request, signal: AbortSignal.any([request.signal, cancelled]) }
    await Promise.all(lanes.map(({ spec, branch }) => runBranch(runtime, branch, spec, bounds)))
    // After Stop, a message in the inbox would open a Turn that the user did not ask for.
    if (!bounds.signal.aborted) run.delivery = request.deliver?.(run)
  })
  await runtime.track(recorded)
  return run
}

/** The masked review that runs without the Primary asking. */
export function reviewSpec({ autoReview }: DeliberationConfig, label: string): BranchSpec {
  const { route, capability, provider } = autoReview
  return { label, role: 'masked-review', route, capability, brief: {}, projection: { name: provider } }
}
