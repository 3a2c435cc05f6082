import { timesOf, useLive, type CommandCardProps, type Live, type ToolCardProps } from '@dsh-confer/ui'
import { useEffect } from 'preact/hooks'
import type { CardDelta, CardView } from '../../wire.ts'
import { useLookChanges } from '../look.ts'

/** Read from the text, which unlike `meta` is also there for a command and inside `run_code`. */
const SKIPPED = /^Not consulted \(([\w-]+)\)\. (.*)/s

export type Call = ToolCardProps | CommandCardProps

export interface Consultation {
  question: string
  /** The call has not returned, so a run may be about to start. */
  pending: boolean
  skip?: { reason: string; message: string }
  view?: CardView
  live: Live<unknown>
  /** It is finished, and the Primary does not have its synthesis. */
  unsent: boolean
  /** Past its retention, or from another machine, a consultation is only what the session's log holds. */
  bare?: Call['result']
}

function describe(call: Call): { address: Record<string, string>; question: string; pending: boolean } {
  const { sessionId } = call
  if ('commandId' in call) {
    return { address: { sessionId, callId: call.commandId }, question: call.args, pending: !call.result }
  }
  const { callId, args, result } = call
  const consultationId = (result?.meta as { sessionId?: string } | undefined)?.sessionId
  return {
    address: { sessionId, callId, ...timesOf(call), ...(consultationId && { consultationId }) },
    question: String([args.followUp, args.question].find((text) => typeof text === 'string' && text !== '') ?? ''),
    pending: !result && call.sessionRunning,
  }
}

/** The run of a tool call or a command, as the store has it now. */
export function useConsultation(call: Call): Consultation {
  const { result } = call
  const { address, question, pending } = describe(call)
  const [, reason, message = ''] = SKIPPED.exec(result?.text ?? '') ?? []
  // A call that found no advisors may yet be asked from its card.
  const isSettled = reason && reason !== 'no-advisors'
  const live = useLive<CardDelta>(isSettled ? undefined : `card?${new URLSearchParams(address)}`, {
    active: pending,
    merge,
  })
  const view = live.value as CardView | undefined
  const run = view?.run
  useLookChanges(live.refresh)
  // In a later Turn the agent may resume this run or follow it up.
  useEffect(() => {
    if (run && run.state !== 'done') live.refresh()
  }, [call.sessionRunning])

  // If the host logged an error for the call, the Primary did not get what it returned.
  const isLost = !run?.handedOver || (run.handedOver === 'result' && result?.isError === true)
  return {
    question,
    pending,
    skip: reason && !run ? { reason, message } : undefined,
    view,
    live,
    unsent: run?.state === 'done' && isLost,
    bare: !run && (view || live.failure) ? result : undefined,
  }
}

function merge(previous: CardDelta, next: CardDelta): CardDelta {
  return { ...next, messages: next.messages.map((message, index) => message ?? previous.messages[index] ?? null) }
}
