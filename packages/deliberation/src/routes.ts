import { findInherited, runsOfCard } from '@dsh-confer/core/runs'
import { CardQuery, Id, liveUpdate, NO_INPUT, SessionQuery, stoppedOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import type { Plugin } from './plugin.ts'
import { withWhy } from './store.ts'
import type { Deliberation, Reviews, ReviewSummary, RunView } from './wire.ts'

const REVIEWS_LISTED = 200
const RunQuery = v.object({ ...v.omit(CardQuery, ['callId']).entries, id: Id })

export function serveRoutes({ runtime: { ctx }, routes, runs, outbox, settings }: Plugin): void {
  const { toolName } = settings.get()
  routes.get('tool', NO_INPUT, () => ({ name: toolName }))

  const find = async (card: v.InferOutput<typeof RunQuery>) =>
    (await runsOfCard(ctx, runs, { ...card, callId: card.id })).at(-1)

  function deliveryOf(run: Deliberation): RunView['delivery'] {
    if (run.delivery === 'due') return outbox.isUndelivered(run) ? 'undelivered' : 'queued'
    return run.observed ? 'observed' : run.delivery && 'sent'
  }

  routes.get('run', RunQuery, async (query) => {
    const run = await find(query)
    if (!run) return liveUpdate(null, false, query.cursor)
    const { turn, trigger, branches, answerIds, state } = run
    const view: RunView = {
      id: query.id,
      turn,
      trigger,
      branches: branches.map(withWhy),
      answerIds,
      delivery: deliveryOf(run),
    }
    return liveUpdate(view, state === 'running', query.cursor)
  })

  routes.get('reviews', SessionQuery, async (query) => {
    const automatic = await findInherited(ctx, query.sessionId, (sessionId) =>
      runs.find({ sessionId, trigger: 'automatic' }, { limit: REVIEWS_LISTED }),
    )
    const reviews = automatic.map(summaryOf).toReversed()
    const running = reviews.some(({ state }) => state === 'running')
    return liveUpdate<Reviews>({ enabled: settings.get().autoReview.enabled, reviews }, running, query.cursor)
  })

  routes.post('cancel', RunQuery, async (card) => {
    const run = await find(card)
    return { stopped: run !== undefined && stoppedOrRefuse(await runs.stop(run.id)) }
  })
}

function summaryOf(run: Deliberation): ReviewSummary {
  const { turn, answerIds, startedAt, observed = false } = run
  const findings = run.branches.flatMap(({ packet }) => packet?.items ?? []).length
  return { id: `turn-${turn}`, answerIds, state: stateOf(run), findings, observed, startedAt }
}

function stateOf({ state, branches: [branch] }: Deliberation): ReviewSummary['state'] {
  if (state === 'running') return state
  if (branch?.packet) return branch.packet.status
  if (state !== 'failed') return 'stopped'
  return branch?.runId === undefined ? 'skipped' : 'failed'
}
