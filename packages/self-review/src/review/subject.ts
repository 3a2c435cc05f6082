import { eventsOf, isConferTool, type Session, type SessionEvent } from '@dsh-confer/core/host'
import { requestOf, toolsRunBy, whatTurnDid } from '@dsh-confer/core/turn'
import type { Unseen } from './prompt.ts'
import type { Subject } from './review.ts'

const turnWithRequest = new WeakMap<Session, number>()

/** Asked on every wordy Step. A Turn never loses its request, so a long one is read only once. */
export function answersRequest(session: Session, turn: number): boolean {
  if (turnWithRequest.get(session) === turn) return true
  if (!requestOf(eventsOf(session))) return false
  turnWithRequest.set(session, turn)
  return true
}

/** What the open Turn's answer is checked against. A Turn that answers no request has nothing. */
export function backgroundOf(events: readonly SessionEvent[]): Omit<Subject, 'draft'> | undefined {
  const { request, steps, calls } = whatTurnDid(events)
  if (!request) return undefined

  // Confer's tools return opinions, which the Primary is free to overrule.
  const observed = calls.filter((call) => !toolsRunBy(call).some(isConferTool))
  const evidence = observed.flatMap(({ name, arguments: args, result }) =>
    result ? [{ tool: name, arguments: args, output: result.text, isError: result.isError }] : [],
  )

  const unseen: Unseen[] = []
  const hasHistory = steps.some((step) => step.turn > 1 || step.prose !== '')
  if (hasHistory) unseen.push('history')
  if (request.hasImages || calls.some((call) => call.result?.images.length)) unseen.push('images')
  if (evidence.length < calls.length) unseen.push('evidence')
  return { request: request.text, evidence, unseen }
}
