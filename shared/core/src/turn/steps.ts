import type { ImageBlock, Message } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import {
  imagesOf,
  isFromAgent,
  markOf,
  textOf,
  toolResultOf,
  type ConferMark,
  type ToolResult,
} from '../host/messages.ts'
import { nestedCallOf } from '../host/nested-calls.ts'
import { CODE_TOOL } from '../host/tools.ts'

/** A message that entered a Step. Context that the host or a plugin injects has the user role too. */
export interface Input {
  id: string
  fromHuman: boolean
  /** A subagent's or a teammate's word. */
  fromAgent?: boolean
  text: string
  images: ImageBlock[]
  mark?: ConferMark
}

export interface ToolCall {
  id: string
  name: string
  /** JSON, as the model wrote it. */
  arguments: string
  result?: ToolResult
  /** The calls that its code made, if it is the code tool. */
  nested?: ToolCall[]
}

/** The tools that a call runs: itself, or those that its code names. */
export function toolsRunBy({ name, arguments: code }: Pick<ToolCall, 'name' | 'arguments'>): string[] {
  return name === CODE_TOOL ? (code.match(/(?<=tools(?:\.|\[\\?["'`]))[\w-]+/g) ?? []) : [name]
}

/** One model decision with all its tool calls. It has no field for reasoning, so none can leak through it. */
export interface Step {
  turn: number
  step: number
  completed: boolean
  inputs: Input[]
  messageId?: string
  /** The assistant's visible text. */
  prose: string
  calls: ToolCall[]
}

/**
 * A log's Steps, newest first, reading no further back than the caller does. It reads what happened, not what
 * compaction later put in its place: a summary is a model's prose and may restate reasoning.
 */
export function* stepsNewestFirst(events: readonly SessionEvent[]): Generator<Step> {
  let end = events.length
  for (let index = events.length - 1; index >= 0; index--) {
    const event = events[index]
    if (event?.type !== 'step/start') continue
    const start = startOfInputs(events, index)
    yield foldStep(event.data, events.slice(start, end))
    end = start
  }
}

/** The Steps of the open Turn, or else of the last, oldest first. */
export function latestTurnSteps(events: readonly SessionEvent[]): Step[] {
  const start = events.findLastIndex((event) => event.type === 'turn/start')
  return [...stepsNewestFirst(events.slice(Math.max(0, start)))].toReversed()
}

export function latestTurnNumber(events: readonly SessionEvent[]): number {
  return events.findLast((event) => event.type === 'turn/start')?.data.turn ?? 0
}

/** A log without the Turns at its end that have no Step, such as the one in which a headless command runs. */
export function withoutEmptyTurns(events: readonly SessionEvent[]): readonly SessionEvent[] {
  const lastStep = events.findLastIndex(({ type }) => type === 'step/start')
  const emptyTurn = events.findIndex(({ type }, index) => index > lastStep && type === 'turn/start')
  return emptyTurn < 0 ? events : events.slice(0, emptyTurn)
}

/** A message logged between two Steps belongs to the later one. */
function startOfInputs(events: readonly SessionEvent[], stepStart: number): number {
  let start = stepStart
  while (events[start - 1]?.type === 'user/message') start--
  return start
}

function foldStep(position: { turn: number; step: number }, events: readonly SessionEvent[]): Step {
  const step: Step = { turn: position.turn, step: position.step, completed: false, inputs: [], prose: '', calls: [] }
  for (const event of events) {
    if ('surfaceOp' in event && typeof event.surfaceOp === 'object') continue
    if (event.type === 'step/end') return { ...step, completed: true }
    if (event.type === 'user/message') step.inputs.push(inputOf(event.data))
    if (event.type === 'assistant/message') Object.assign(step, decisionOf(event.data.message))
    const inner = nestedCallOf(event)
    const outer = inner && step.calls.find(({ id }) => id === inner.outerId)
    if (inner && outer) (outer.nested ??= []).push(inner.call)
    if (event.type === 'tool/result') {
      const result = toolResultOf(event.data.message)
      const call = step.calls.find(({ id }) => id === result?.callId)
      if (call) call.result = result
    }
  }
  return step
}

function inputOf(message: Message): Input {
  const { id, content, source } = message
  return {
    id,
    fromHuman: source.kind === 'user',
    fromAgent: isFromAgent(message),
    text: textOf(content),
    images: imagesOf(content),
    mark: markOf(message),
  }
}

function decisionOf({ id, content }: Message): Pick<Step, 'messageId' | 'prose' | 'calls'> {
  const calls = content.filter((block) => block.type === 'tool-call')
  return {
    messageId: id,
    prose: textOf(content),
    calls: calls.map((call) => ({ id: call.id, name: call.name, arguments: call.arguments })),
  }
}
