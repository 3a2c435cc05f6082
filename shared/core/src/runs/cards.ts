import type { Context } from '@deepseek-ai/cordis'
import { forkChainOf } from '../host/forks.ts'
import type { Run } from './run.ts'
import type { Runs } from './runs.ts'
import type { Where } from './table.ts'

/** A card. Some providers give every tool call the same id, so it also says from when to when the call ran. */
export interface CardAddress {
  sessionId: string
  callId: string
  since?: number
  until?: number
}

/** What `find` gives in a session, and in those that it was forked from. */
export async function findInherited<R extends Run>(
  ctx: Context,
  sessionId: string,
  find: (sessionId: string) => R[],
): Promise<R[]> {
  const chain = await forkChainOf(ctx, sessionId)
  return chain.toReversed().flatMap(({ id, leftAt }) => find(id).filter(({ startedAt }) => startedAt <= leftAt))
}

/** The runs that one tool call or command started or resumed. Without `since`, it is the latest with that id. */
export async function runsOfCard<R extends Run>(ctx: Context, runs: Runs<R>, card: CardAddress): Promise<R[]> {
  const { callId, since = 0, until = Infinity } = card
  const found = await findInherited(ctx, card.sessionId, (sessionId) =>
    runs.find({ sessionId, callId } as Where<R>, { since }),
  )
  const timesOf = ({ calls }: R) =>
    calls.flatMap(({ id, at }) => (id === callId && at >= since && at <= until ? at : []))
  const calledAt = (since > 0 ? Math.min : Math.max)(...found.flatMap(timesOf))
  return found.filter((run) => timesOf(run).includes(calledAt))
}
