import type { Message } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { eventsOf } from '../host/log.ts'

/** What the host's fork would hand to a child: the ended Turns, as they are, reasoning included. */
export interface ForkHistory {
  /** The last Turn in it, or 0. After Stop the host may log no end, so it need not be the Turn before the open one. */
  throughTurn: number
  messages(): Message[]
}

/** There is none once the session has been compacted since: a fork would bring back all that no longer fitted. */
export function forkHistoryOf(session: Session): ForkHistory | undefined {
  const events = eventsOf(session)
  const endIndex = events.findLastIndex((event) => event.type === 'turn/end')
  const end = events[endIndex]
  const since = events.slice(endIndex + 1).filter((event) => event.type === 'user/message')
  if (end?.type !== 'turn/end') return { throughTurn: 0, messages: () => [] }
  if (since.some(replacesHistory)) return undefined

  function messages() {
    const all = session.deriveMessages()
    const firstLeftOut = all.findLastIndex(({ id }) => id === since[0]?.data.id)
    return firstLeftOut < 0 ? all : all.slice(0, firstLeftOut)
  }
  return { throughTurn: end.data.turn, messages }
}

function replacesHistory(event: SessionEvent<'user/message'>): boolean {
  return typeof event.surfaceOp === 'object'
}
