import { callModel } from '@dsh-confer/core/calls'
import { failure } from '@dsh-confer/core/outcome'
import type { ActiveRun } from '../discussion/active-run.ts'
import { answersIn } from '../discussion/head-count.ts'
import { rankingPrompt } from '../discussion/prompts.ts'
import { ballotOrder, readBallot } from '../discussion/ranking.ts'
import type { Seat } from '../wire.ts'
import { speak } from './speak.ts'

const UNREADABLE = { en: 'The reply held no ranking, so it is not counted.', zh: '回复中没有排名，因此不计入。' }

/** Adds one advisor's ranking of the others' first answers to the run. It gets no tools for that. */
export async function askRanking(active: ActiveRun, seat: Seat, round: number): Promise<void> {
  const { run, runtime } = active
  const authors = answersIn(run, run.firstRound).flatMap(({ advisorId }) => advisorId ?? [])
  const shown = ballotOrder(run.id, seat.id, authors)
  const message = await speak(active, { kind: 'ballot', round, advisorId: seat.id, shown }, ({ call }) =>
    callModel(runtime, { ...call, purpose: 'ranking', prompt: rankingPrompt(active, shown) }),
  )
  if (message.state !== 'done') return
  message.ranking = readBallot(message.text, shown)
  if (!message.ranking) Object.assign(message, { state: 'failed', problem: failure('unreadable', UNREADABLE) })
  active.checkpoint()
}
