import { currentRoute, eventsOf, isSubagent, type Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import { canWrite, turnChanges, whatTurnDid, type TurnWork } from '@dsh-confer/core/turn'
import type { Origin } from '../branches/plan.ts'
import { reviewSpec, runBranches } from '../branches/run.ts'
import { prepareReview, type PreparedReview } from '../changes/prepare.ts'
import type { DeliberationConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import type { Deliberation, Role } from '../wire.ts'
import { countFindings } from './report.ts'

const LABEL = 'Automatic review'

export function mountAutoReview(plugin: Plugin): void {
  const { runtime, settings } = plugin
  runtime.ctx.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const config = settings.get()
    if (!config.autoReview.enabled || isSubagent(agent.session.header)) return
    // A listener that throws fails the user's Turn.
    await reviewTurn(plugin, config, { agent, turn, signal }).catch((error: unknown) =>
      runtime.warn(`Automatic review failed: ${messageOf(error)}`),
    )
  })
}

interface StoppingTurn {
  agent: Agent
  turn: number
  signal: AbortSignal
}

async function reviewTurn(plugin: Plugin, config: DeliberationConfig, { agent, turn, signal }: StoppingTurn) {
  const work = whatTurnDid(eventsOf(agent.session))
  const answerIds = work.last?.messageId ? [work.last.messageId] : []
  const runs = plugin.runs.find({ sessionId: agent.id, turn })
  const earlier = runs.find(({ trigger }) => trigger === 'automatic')
  if (earlier) {
    // The host shows marks under a Turn's last answer only, which is now another.
    earlier.answerIds.push(...answerIds)
    return plugin.runs.save(earlier)
  }
  if (!work.request?.fromHuman || !isDue(config, work)) return

  const origin = { parent: agent, config, selected: currentRoute(agent.session) }
  const review = (await reviewOfChanges(plugin, origin, turn, work.request.text)) ?? {
    specs: [reviewSpec(config, LABEL)],
  }
  if (wasAskedFor(review.specs[0]?.role, runs, work, config)) return

  const run = await runBranches(plugin, {
    ...origin,
    ...review,
    callId: `turn-${turn}`,
    trigger: 'automatic',
    answerIds,
    timeoutMs: config.autoReview.timeoutMs,
    signal,
    publish(ended) {
      if (config.autoReview.publish === 'observe-only') return { observed: true }
      return config.autoReview.publish === 'all' || countFindings(ended) > 0 ? { delivery: 'due' } : {}
    },
  })
  // Headless has no card to say so.
  if (run.failure) plugin.runtime.warn(`No automatic review (${run.failure.cause}). ${run.failure.message}`)
}

/** Nothing if the Turn changed no file that a reviewer can read. */
async function reviewOfChanges(
  { runtime }: Plugin,
  origin: Origin,
  turn: number,
  request: string,
): Promise<PreparedReview | undefined> {
  const changes = await turnChanges(origin.parent.session, { turn })
  if (!changes.ok || !changes.value.files.some(({ kind }) => kind === 'text')) return undefined
  const spec = reviewSpec(origin.config, LABEL, 'change-review')
  return prepareReview(
    runtime.ctx,
    changes.value,
    { spec, scope: 'turn', request, branches: origin.config.maxBranches },
    origin,
  )
}

/** Whether the Primary has had this review already. One of changes counts only if it is whole and still current. */
function wasAskedFor(
  role: Role | undefined,
  runs: Deliberation[],
  { calls }: TurnWork,
  { toolName }: DeliberationConfig,
): boolean {
  const asked = runs.flatMap(({ branches }) => branches).filter((branch) => branch.role === role)
  if (role === 'masked-review') return asked.some(({ runId }) => runId !== undefined)

  const sinceLastWrite = calls.slice(calls.findLastIndex(({ name }) => canWrite(name)) + 1)
  const isCurrent = sinceLastWrite.some((call) => call.name === toolName && call.arguments.includes('"change-review"'))
  return isCurrent && asked.length > 0 && asked.every(({ stopReason }) => stopReason === 'completed')
}

function isDue({ autoReview }: DeliberationConfig, { steps, calls }: TurnWork): boolean {
  const inScope = autoReview.scope === 'all-primary-turns' || calls.length > 0
  // The log remembers a review even if the plugin has reloaded and its store is broken.
  const alreadyTold = steps.some(({ inputs }) =>
    inputs.some(({ mark }) => mark?.plugin === 'deliberation' && mark.data?.automatic),
  )
  return inScope && !alreadyTold
}
