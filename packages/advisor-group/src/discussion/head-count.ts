import type { HeadCount, Message, AdvisorRun } from '../wire.ts'

/** An answer that was cut short still counts, and is reported as cut. One that was stopped is asked for again. */
export function isAnswer({ kind, state, text }: Message): boolean {
  return kind === 'answer' && (state === 'done' || state === 'failed') && text !== ''
}

export function answersIn({ messages }: Pick<AdvisorRun, 'messages'>, round: number): Message[] {
  return messages.filter((message) => message.round === round && isAnswer(message))
}

/** Each advisor counts once, however often it spoke. */
export function headCountOf({ seats, messages }: Pick<AdvisorRun, 'seats' | 'messages'>): HeadCount {
  const count: HeadCount = { answered: [], silent: [], dropped: [] }
  for (const seat of seats) {
    const own = messages.filter(({ kind, advisorId }) => kind === 'answer' && advisorId === seat.id)
    const last = own.at(-1)
    if (own.some(isAnswer) && last?.state === 'failed' && !last.text)
      count.dropped.push({ seat, problem: last.problem })
    if (own.some(isAnswer)) count.answered.push(seat)
    else count.silent.push({ seat, problem: own.findLast(({ state }) => state === 'failed')?.problem })
  }
  return count
}
