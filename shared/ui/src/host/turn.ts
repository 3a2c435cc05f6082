/** Reads a finished Turn from the slot that DSH 0.2 has between its answer and its buttons, outside every fold. */

import * as React from 'react'
import type { HostContext } from './context.ts'
import { commandCardProps, toolCardProps, useSessionProps } from './props.ts'
import type { AnswerMarkProps, CommandCardProps, HostCommandProps, HostSessionProps } from './props.ts'
import type { SettledCall, ToolCardProps } from './props.ts'

export const TURN_TAIL = 'conversation.chat.turnTail'

/** In DSH 0.1, which leaves cards in view, the slot has room for one plugin only. */
export function foldsTurns(ctx: HostContext): boolean {
  return ctx.slots.spec(TURN_TAIL)?.kind === 'list'
}

interface Source<T> {
  getSnapshot(): T
  subscribe(listener: () => void): () => void
}

interface Reply {
  blocks: { kind: string; name?: string; callId?: string; argsRaw?: string }[]
  finalNode?: { messageId?: string; interrupted?: boolean }
}

interface Step {
  start?: { time: number }
  end?: { time: number }
  data: { get(key: 'assistant-step'): Reply | undefined }
}

export interface HostTurnProps extends HostSessionProps {
  turn: { turn: number; steps: Step[] }
  useChat<T>(select: (chat: { nodes: { turnDataSource(turn: number, kind: string): Source<unknown[]> } }) => T): T
}

/** A call that the model never finished writing has no `kind`. */
type Call = (SettledCall | { kind?: undefined }) & { callId: string; name: string; subCalls: Call[] }

function useTurnNodes<T>({ turn, useChat }: HostTurnProps, kind: string): T[] {
  const source = useChat(({ nodes }) => nodes.turnDataSource(turn.turn, kind))
  return React.useSyncExternalStore(source.subscribe, source.getSnapshot) as T[]
}

const withSubCalls = (call: Call): Call[] => [call, ...call.subCalls.flatMap(withSubCalls)]

const isDuring = ({ start, end }: Step, time: number | null) =>
  time === null || (time >= (start?.time ?? 0) && time <= (end?.time ?? Infinity))

/**
 * Those made from `run_code` too. Of calls that share an id the host keeps only the last, in the place of the first.
 * The others are taken from their Steps, without a result, and their cards draw from our store.
 */
export function useTurnCalls(host: HostTurnProps, toolName: string): ToolCardProps[] {
  const session = useSessionProps(host)
  const { steps } = host.turn
  const kept = useTurnNodes<{ root: Call }>(host, 'tool-call')
    .flatMap(({ root }) => withSubCalls(root))
    .flatMap((call) => (call.kind && call.name === toolName ? call : []))
    .filter(({ callTime }) => steps.some((step) => isDuring(step, callTime)))
  const lost = steps.flatMap((step) =>
    callsOf(step, toolName).filter(
      ({ callId }) => !kept.some((call) => call.callId === callId && isDuring(step, call.callTime)),
    ),
  )
  return [...lost, ...kept].map((block) => toolCardProps(session, { callId: block.callId, toolName, block }))
}

function callsOf({ start, end, data }: Step, toolName: string): (SettledCall & { callId: string })[] {
  const { blocks = [], finalNode } = data.get('assistant-step') ?? {}
  if (!start || !end || finalNode?.interrupted) return []
  const settled = { kind: 'tool-result', callTime: start.time, time: end.time, content: [], isError: false } as const
  return blocks.flatMap(({ name, callId = '', argsRaw = '' }) =>
    name === toolName ? { ...settled, callId, call: { argsRaw } } : [],
  )
}

export function useTurnCommands(host: HostTurnProps, name: string): CommandCardProps[] {
  const session = useSessionProps(host)
  return useTurnNodes<HostCommandProps['node']>(host, 'command')
    .filter((node) => node.name === name)
    .map((node) => commandCardProps(session, node))
}

/** One or none. It may have no text, and the Turn may have gone on after it and been stopped. */
export function useLastAnswer(host: HostTurnProps): AnswerMarkProps[] {
  const session = useSessionProps(host)
  const answers = host.turn.steps.flatMap(({ data }) => {
    const { blocks = [], finalNode: { messageId, interrupted } = {} } = data.get('assistant-step') ?? {}
    return messageId && !interrupted && blocks.every(({ kind }) => kind !== 'tool-call')
      ? { ...session, messageId }
      : []
  })
  return answers.slice(-1)
}
