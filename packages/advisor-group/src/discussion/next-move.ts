import type { Message, Problem, Seat, AdvisorRun } from '../wire.ts'
import { answersIn, isAnswer } from './head-count.ts'
import { FEWEST_RANKED } from './ranking.ts'

export type Move =
  | { kind: 'ask' | 'rank'; round: number; seats: Seat[] }
  | { kind: 'deepen'; round: number }
  | { kind: 'synthesise'; round: number }
  | { kind: 'finish' }
  | { kind: 'give-up'; problem: Problem }

/** Failures that the next round would only repeat, at the price of another wait. */
const LASTING_CAUSES = ['auth', 'quota', 'no-model', 'address', 'context', 'unavailable', 'timeout']

/** What a run needs next. It reads nothing but the messages so far, which is what makes any run resumable. */
export function nextMove(run: AdvisorRun): Move {
  const { messages, firstRound, lastRound } = run
  const capped = messages.find(hitTokenCap)?.problem
  if (capped) return { kind: 'give-up', problem: capped }
  const synthesis = messages.find(({ kind }) => kind === 'synthesis')
  if (synthesis) return synthesis.problem ? { kind: 'give-up', problem: synthesis.problem } : { kind: 'finish' }

  for (let round = Math.max(firstRound, currentRound(messages)); round <= lastRound; round++) {
    const move = isRanking(run, round) ? moveInRanking(run, round) : moveInRound(run, round)
    if (move) return move
    if (!isRanking(run, round) && answersIn(run, round).length === 0) break
  }
  const latest = messages.findLast(isAnswer)
  if (latest) return { kind: 'synthesise', round: latest.round }
  return { kind: 'give-up', problem: { cause: 'no-answers', message: 'No advisor answered.', zh: '没有顾问作答。' } }
}

/** The latest round that was begun, a ranking aside. */
function currentRound(messages: Message[]): number {
  return Math.max(0, ...messages.filter(({ kind }) => kind !== 'ballot').map(({ round }) => round))
}

function isRanking(run: AdvisorRun, round: number): boolean {
  const { blindRanking = false, firstRound } = run
  return blindRanking && round === firstRound + 1 && answersIn(run, firstRound).length >= FEWEST_RANKED
}

function moveInRanking(run: AdvisorRun, round: number): Move | undefined {
  const isBy = (seat: Seat) => (message: Message) => message.advisorId === seat.id
  const ballots = run.messages.filter(({ kind }) => kind === 'ballot')
  const seats = run.seats.filter(
    (seat) =>
      answersIn(run, run.firstRound).some(isBy(seat)) &&
      !ballots.some(isBy(seat)) &&
      !hasDroppedOut(seat, run.messages),
  )
  return seats.length > 0 ? { kind: 'rank', round, seats } : undefined
}

/** Whether the driver may end the discussion on what has been said. One voice is no agreement. */
export function mayConclude(run: AdvisorRun): boolean {
  const round = run.messages.findLast(isAnswer)?.round ?? 0
  return run.stopWhenAgreed && answersIn(run, round).length > 1
}

function moveInRound(run: AdvisorRun, round: number): Move | undefined {
  const said = run.messages.filter((message) => message.round === round)
  const driven = round > run.firstRound && (run.autoDeepen || mayConclude(run))
  if (driven && said.length === 0) return { kind: 'deepen', round }

  const waiting = run.seats.filter(
    (seat) => !said.some(({ advisorId }) => advisorId === seat.id) && !hasDroppedOut(seat, run.messages),
  )
  if (waiting.length === 0) return undefined
  return { kind: 'ask', round, seats: run.style === 'panel' ? waiting : waiting.slice(0, 1) }
}

function hasDroppedOut(seat: Seat, messages: Message[]): boolean {
  return messages.some((message) => {
    const { advisorId, text, problem, retried } = message
    return (
      advisorId === seat.id &&
      (wasSkipped(message) || (!retried && !text && LASTING_CAUSES.includes(problem?.cause ?? '')))
    )
  })
}

const wasSkipped = ({ problem }: Message) => problem?.cause === 'skipped'
const hitTokenCap = ({ problem }: Message) => problem?.cause === 'token-cap'

export function hasSynthesis(messages: Message[]): boolean {
  return messages.some(({ kind, state }) => kind === 'synthesis' && state === 'done')
}

/**
 * The messages that a resume keeps: every answer, and the failures that the discussion has moved past. An advisor that
 * failed is asked again from the current round on, since its key or model may have been fixed. A skipped one is not.
 */
export function keptOnResume(messages: Message[]): Message[] {
  if (!messages.some(isAnswer)) return []
  const ended = messages.filter((message) => {
    if (message.state === 'done' || isAnswer(message)) return true
    return message.state === 'failed' && message.kind !== 'synthesis' && !hitTokenCap(message)
  })
  const round = currentRound(ended)
  return ended.flatMap((message) => {
    if (!message.advisorId || !message.problem || isAnswer(message) || wasSkipped(message)) return message
    return message.round < round ? { ...message, retried: true } : []
  })
}
