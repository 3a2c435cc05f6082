import { currentRoute, eventsOf, isSubagent, type Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import { whatTurnDid, type TurnWork } from '@dsh-confer/core/turn'
import { reviewSpec, runBranches } from '../branches/run.ts'
import type { DeliberationConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import type { Deliberation } from '../wire.ts'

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
  if (!work.request?.fromHuman || !isDue(config, work, runs)) return

  const run = await runBranches(plugin, {
    callId: `turn-${turn}`,
    trigger: 'automatic',
    specs: [reviewSpec(config, 'Automatic review')],
    answerIds,
    parent: agent,
    config,
    selected: currentRoute(agent.session),
    timeoutMs: config.autoReview.timeoutMs,
    signal,
    publish([branch]) {
      if (config.autoReview.publish === 'observe-only') return { observed: true }
      return config.autoReview.publish === 'all' || branch?.packet?.items ? { delivery: 'due' } : {}
    },
  })
  // Headless has no card to say so.
  if (run.failure) plugin.runtime.warn(`No automatic review (${run.failure.cause}). ${run.failure.message}`)
}

function isDue({ autoReview }: DeliberationConfig, { steps, calls }: TurnWork, runs: Deliberation[]): boolean {
  const inScope = autoReview.scope === 'all-primary-turns' || calls.length > 0
  const reviewedOnRequest = runs.some(({ branches }) =>
    branches.some(({ role, runId }) => role === 'masked-review' && runId !== undefined),
  )
  // The log remembers a review even if the plugin has reloaded and its store is broken.
  const alreadyTold = steps.some(({ inputs }) =>
    inputs.some(({ mark }) => mark?.plugin === 'deliberation' && mark.data?.automatic),
  )
  return inScope && !reviewedOnRequest && !alreadyTold
}
