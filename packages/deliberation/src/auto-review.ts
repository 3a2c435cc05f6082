import { currentRoute, eventsOf, injectedMessage, type Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import { latestTurnSteps, requestOf, type Step } from '@dsh-confer/core/turn'
import type { DeliberationConfig } from './config.ts'
import { noticeSummary, noticeText } from './prompt.ts'
import { reviewSpec, runBranches, type Plugin } from './run.ts'
import type { Run } from './types.ts'

const WEIGH_IT =
  'This is an automatic review of your turn, not a message from the user. If a finding holds, act on it. ' +
  'Then give the user your complete final answer, in their language.'

export function mountAutoReview(plugin: Plugin): void {
  const { runtime, settings } = plugin
  runtime.ctx.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
    const config = settings.get()
    if (!config.autoReview.enabled || agent.session.header.origin === 'subagent') return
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
  const events = eventsOf(agent.session)
  const steps = latestTurnSteps(events)
  const answerIds = steps.slice(-1).flatMap(({ messageId }) => messageId ?? [])
  const runs = plugin.journal.ofTurn(agent.id, turn)
  const earlier = runs.find(({ trigger }) => trigger === 'automatic')
  if (earlier) {
    // The host shows marks under a Turn's last answer only, which is now another.
    earlier.answerIds.push(...answerIds)
    plugin.journal.save(agent.id, earlier)
    return
  }
  if (!requestOf(events)?.fromHuman || !isDue(config, steps, runs)) return

  const run = await runBranches(plugin, {
    id: `turn-${turn}`,
    trigger: 'automatic',
    specs: [reviewSpec(config, 'Automatic review')],
    answerIds,
    parent: agent,
    config,
    selected: currentRoute(agent.session),
    timeoutMs: config.autoReview.timeoutMs,
    signal,
    deliver: (ended) => publish(agent, ended, config),
  })
  // Headless has no card to say so.
  for (const { packet, stopReason, diagnostic } of run.branches) {
    if (!packet && stopReason !== 'aborted') plugin.runtime.warn(`No automatic review (${stopReason}). ${diagnostic}`)
  }
}

function isDue({ autoReview }: DeliberationConfig, steps: Step[], runs: Run[]): boolean {
  const inScope = autoReview.scope === 'all-primary-turns' || steps.some(({ calls }) => calls.length > 0)
  const reviewedOnRequest = runs.some(({ branches }) =>
    branches.some(({ role, runId }) => role === 'masked-review' && runId !== undefined),
  )
  // The log remembers a review even if the plugin has reloaded and its store is broken.
  const alreadyTold = steps.some(({ inputs }) =>
    inputs.some(({ mark }) => mark?.plugin === 'deliberation' && mark.data?.automatic),
  )
  return inScope && !reviewedOnRequest && !alreadyTold
}

function publish(agent: Agent, { branches: [branch] }: Run, { autoReview }: DeliberationConfig): Run['delivery'] {
  if (!branch?.packet) return undefined
  if (autoReview.publish === 'observe-only') return 'observed'
  if (autoReview.publish === 'updates-only' && branch.packet.status === 'no_update') return undefined
  agent.steer(
    injectedMessage(agent.session.header, {
      plugin: 'deliberation',
      form: 'notice',
      summary: noticeSummary(branch),
      text: noticeText(branch, WEIGH_IT),
      data: { automatic: true },
    }),
  )
  return 'sent'
}
