import type { Message, Problem, Seat, AdvisorRun } from '../wire.ts'
import { isAnswer } from './head-count.ts'

export type Move =
  | { kind: 'ask'; round: number; seats: Seat[] }
  | { kind: 'deepen'; round: number }
  | { kind: 'synthesise'; round: number }
  | { kind: 'finish' }
  | { kind: 'give-up'; problem: Problem }

/** Failures that the next round would only repeat, at the price of another wait. */
const LASTING_CAUSES = ['auth', 'quota', 'address', 'no-model', 'unavailable', 'timeout']

/** What a run needs next. It reads nothing but the messages so far, which is what makes any run resumable. */
export function nextMove(run: AdvisorRun): Move {
  const { messages, firstRound, lastRound } = run
  const capped = messages.find(hitTokenCap)?.problem
  if (capped) return { kind: 'give-up', problem: capped }
  const synthesis = messages.find(({ kind }) => kind === 'synthesis')
  if (synthesis) return synthesis.problem ? { kind: 'give-up', problem: synthesis.problem } : { kind: 'finish' }

  for (let round = firstRound; round <= lastRound; round++) {
    const move = moveInRound(run, round)
    if (move) return move
    if (!messages.some((message) => message.round === round && isAnswer(message))) break
  }
  const latest = messages.findLast(isAnswer)
  if (latest) return { kind: 'synthesise', round: latest.round }
  return { kind: 'give-up', problem: { cause: 'no-answers', message: 'No advisor answered.', zh: '没有顾问作答。' } }
}

function moveInRound(run: AdvisorRun, round: number): Move | undefined {
  const said = run.messages.filter((message) => message.round === round)
  const driven = round > run.firstRound && (run.autoDeepen || run.stopWhenAgreed)
  if (driven && said.length === 0) return { kind: 'deepen', round }

  const waiting = run.seats.filter(
    (seat) => !said.some(({ advisorId }) => advisorId === seat.id) && !hasDroppedOut(seat, run.messages),
  )
  if (waiting.length === 0) return undefined
  return { kind: 'ask', round, seats: run.style === 'panel' ? waiting : waiting.slice(0, 1) }
}

function hasDroppedOut(seat: Seat, messages: Message[]): boolean {
  return messages.some(
    ({ advisorId, text, problem }) =>
      advisorId === seat.id && text === '' && LASTING_CAUSES.includes(problem?.cause ?? ''),
  )
}

const hitTokenCap = ({ problem }: Message) => problem?.cause === 'token-cap'

/** The messages that a resume keeps: every answer, and the failures that the discussion has already moved past. */
export function keptOnResume(messages: Message[]): Message[] {
  if (!messages.some(isAnswer)) return []
  return messages.filter((message) => {
    if (message.state === 'done' || isAnswer(message)) return true
    return message.state === 'failed' && message.kind !== 'synthesis' && !hitTokenCap(message)
  })
}
