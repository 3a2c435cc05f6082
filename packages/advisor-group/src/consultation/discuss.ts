import type { Agent } from '@dsh-confer/core/host'
import { chargeOf, type Ending } from '@dsh-confer/core/runs'
import { askAdvisor } from '../advisor/ask-advisor.ts'
import { askRanking } from '../advisor/ask-ranking.ts'
import type { ActiveRun } from '../discussion/active-run.ts'
import { deepen, synthesise } from '../discussion/driver.ts'
import { hasSynthesis, keptOnResume, nextMove } from '../discussion/next-move.ts'
import { readableRuns } from '../memory/privacy.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun } from '../wire.ts'
import { refreshSeats } from './seats.ts'

interface Start {
  agent: Agent
  /** Set when no tool call waits, so that the synthesis goes to the Primary as a message. */
  delivery?: 'due'
  signal?: AbortSignal
}

/** Starts or resumes a run. Gives nothing if its consultation is running already, in any process. */
export async function startDiscussion(plugin: Plugin, saved: AdvisorRun, { agent, delivery, signal }: Start) {
  const { runtime, router, runs, outbox } = plugin
  const { consultationId } = saved
  const config = plugin.settings.get()
  const run = hasSynthesis(saved.messages)
    ? { ...saved }
    : { ...saved, seats: refreshSeats(config, saved.seats), messages: keptOnResume(saved.messages) }
  if (!(await runs.claim(run, { consultationId }))) return undefined

  const earlier = readableRuns(plugin, chargeOf(agent.session).sessionId, consultationId).filter(
    ({ id }) => id !== run.id,
  )
  const parts = { run, earlier, runtime, router, agent, config, checkpoint: () => runs.save(run) }
  const ended = runs.start(run, (stop) => discuss({ ...parts, signal: stop }, delivery), signal)
  if (delivery) void runtime.track(ended.then(() => outbox.send(run.sessionId)))
  return { ended }
}

/** Takes a run from wherever it stands until it ends or the signal fires. */
async function discuss(active: ActiveRun, delivery: Start['delivery']): Promise<Ending<AdvisorRun>> {
  for (;;) {
    const move = nextMove(active.run)
    if (move.kind === 'finish' && active.run.messages.at(-1)?.state === 'done') return { state: 'done', delivery }
    if (active.signal.aborted || move.kind === 'finish') return { state: 'stopped' }
    if (move.kind === 'give-up') return { state: 'failed', failure: move.problem }

    if (move.kind === 'ask') await Promise.all(move.seats.map((seat) => askAdvisor(active, seat, move.round)))
    else if (move.kind === 'rank') await Promise.all(move.seats.map((seat) => askRanking(active, seat, move.round)))
    else if (move.kind === 'deepen') await deepen(active, move.round)
    else await synthesise(active, move.round)
    active.checkpoint()
  }
}
