import { wakeSession } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import { findInherited, runsOfCard } from '@dsh-confer/core/runs'
import {
  CardQuery,
  Id,
  liveUpdate,
  NO_INPUT,
  RouteError,
  SessionQuery,
  stoppedOrRefuse,
  valueOrRefuse,
} from '@dsh-confer/core/web'
import * as v from 'valibot'
import { askToFix, withdrawReview } from './changes/fix.ts'
import { changesOf, findingsNow } from './changes/result.ts'
import type { Plugin } from './plugin.ts'
import { countFindings } from './reviews/report.ts'
import { withWhy } from './store.ts'
import type { Deliberation, Reviews, ReviewSummary, RunView } from './wire.ts'

const REVIEWS_LISTED = 200
const RunQuery = v.object({ ...v.omit(CardQuery, ['callId']).entries, id: Id })
const FixBody = v.object({ ...RunQuery.entries, findings: v.pipe(v.array(v.number()), v.nonEmpty()) })
const NO_SUCH_FINDINGS = { en: 'These findings are not in a finished review.', zh: '这些发现不属于已结束的审查。' }

export function serveRoutes({ runtime: { ctx }, routes, runs, outbox, settings, history }: Plugin): void {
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
    const { turn, trigger, branches, answerIds, state, failure } = run
    const changes = changesOf(run)
    const view: RunView = {
      id: query.id,
      runId: run.id,
      turn,
      trigger,
      branches: branches.map(withWhy),
      changes: changes && state !== 'running' ? { ...changes, findings: await findingsNow(changes) } : changes,
      why: failure && branches.length === 0 ? explain(failure) : undefined,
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

  // The findings are named by their place in the list, which is settled once the run has ended.
  routes.post('fix', FixBody, async ({ findings: places, ...card }) => {
    const run = await find(card)
    const chosen = run?.changes?.findings.filter((_, place) => places.includes(place)) ?? []
    if (!run?.changes || run.state === 'running' || chosen.length < places.length)
      throw new RouteError(409, NO_SUCH_FINDINGS)

    const current = await findingsNow({ ...run.changes, findings: chosen })
    const agent = valueOrRefuse(await wakeSession(ctx, card.sessionId))
    withdrawReview(agent, run)
    askToFix(agent, current)
    for (const finding of chosen) finding.sent = true
    runs.save(run)
    history.rate(
      run.id,
      places.map((place) => `finding-${place}`),
      'useful',
    )
    return {}
  })
}

function summaryOf(run: Deliberation): ReviewSummary {
  const { turn, answerIds, startedAt, observed = false } = run
  const changes = changesOf(run)
  return {
    id: `turn-${turn}`,
    answerIds,
    state: stateOf(run),
    findings: countFindings(run),
    observed,
    startedAt,
    ...(changes && { ofChanges: true, hasGaps: changes.hasGaps }),
  }
}

function stateOf(run: Deliberation): ReviewSummary['state'] {
  const { state, branches } = run
  if (state === 'running') return state
  if (countFindings(run) > 0) return 'update'
  if (branches.length > 0 && branches.every(({ stopReason }) => stopReason === 'completed')) return 'no_update'
  if (state === 'stopped' || state === 'interrupted') return 'stopped'
  return branches.some(({ runId }) => runId !== undefined) ? 'failed' : 'skipped'
}
