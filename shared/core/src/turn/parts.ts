import type { ImageBlock, Message } from '@deepseek-ai/dsh-llm'
import type { QuoteSource } from '../findings/receipts.ts'
import type { QuoteOrigin } from '../findings/types.ts'
import { textOf, toolResultOf } from '../host/messages.ts'
import { isConferTool } from '../host/registry.ts'
import { toolsRunBy, type Input, type Step, type ToolCall } from './steps.ts'

/** Both drop reasoning. `action-only` drops what the assistant said, too. */
export type Mask = 'reasoning-only' | 'action-only'

/** One message, call or result, ready to be fenced. */
export interface Part {
  tag: 'user' | 'question' | 'context' | 'assistant' | 'tool-call' | 'tool-result'
  attributes: Record<string, string | number>
  text: string
  images: ImageBlock[]
  /** Set if a quote from it counts as a receipt. */
  where?: QuoteOrigin
  /** The text before it was shortened. */
  whole?: string
}

const HUMAN: QuoteOrigin = { from: 'user' }
/** Tools that run other agents, read sessions, or repeat what a model wrote. */
const RETURNS_PROSE =
  /^(?:subagent.*|workflow|ralph|(?:wait|interrupt)_agent|list_agents|send_message|spawn_teammate|team_task_.*|session_.*|todo_write|\w+_goal|job_list)$/
/** A job's id starts with its kind. Any other kind may be an agent, and so may an id that code works out. */
const NOT_A_SHELL_JOB = /job_id(?!\\?["']?\s*:\s*\\?["'`](?:bash|pwsh|pty-send)-)/

export function inputPart({ fromHuman, text, images, mark }: Input): Part {
  if (fromHuman) return { tag: 'user', attributes: {}, text, images, where: HUMAN }
  if (mark?.request === undefined) return { tag: 'context', attributes: {}, text, images }
  return { tag: 'question', attributes: { from: 'another session' }, text: mark.request, images }
}

export function stepParts(step: Step, mask: Mask): Part[] {
  const position = { step: `${step.turn}.${step.step}` }
  const parts = step.inputs.map(inputPart)
  if (mask === 'reasoning-only' && step.prose !== '') {
    parts.push({ tag: 'assistant', attributes: position, text: step.prose, images: [] })
  }
  return [...parts, ...step.calls.flatMap((call) => callParts(call, position))]
}

function callParts({ name, arguments: text, result }: ToolCall, position: { step: string }): Part[] {
  const attributes = { ...position, tool: name }
  const isFactual = reportsFacts({ name, arguments: text })
  const where = (from: 'tool-call' | 'tool-result') => (isFactual ? { from, ...attributes } : undefined)
  const call: Part = { tag: 'tool-call', attributes, text, images: [], where: where('tool-call') }
  if (!result) return [call]
  return [
    call,
    {
      tag: 'tool-result',
      attributes: { ...attributes, status: result.isError ? 'error' : 'ok' },
      text: result.text,
      images: result.images,
      where: where('tool-result'),
    },
  ]
}

/** The quotable texts of a history that a model reads natively. */
export function sourcesOfMessages(messages: readonly Message[]): QuoteSource[] {
  const calls = messages.flatMap(({ content }) => content.filter((block) => block.type === 'tool-call'))
  const callsById = new Map(calls.map((call) => [String(call.id), call]))
  return messages.flatMap((message): QuoteSource[] => {
    if (message.source.kind === 'user') return [{ where: HUMAN, text: textOf(message.content) }]
    const result = toolResultOf(message)
    const call = result && callsById.get(result.callId)
    if (!call || !reportsFacts(call)) return []
    return [
      { where: { from: 'tool-call', tool: call.name }, text: call.arguments },
      { where: { from: 'tool-result', tool: call.name }, text: result.text },
    ]
  })
}

/** What comes back from another agent is a model's prose, although it arrives as a tool result. */
function reportsFacts(call: Pick<ToolCall, 'name' | 'arguments'>): boolean {
  const tools = toolsRunBy(call)
  if (tools.includes('job_output') && NOT_A_SHELL_JOB.test(call.arguments)) return false
  return !tools.some((name) => isConferTool(name) || RETURNS_PROSE.test(name))
}
