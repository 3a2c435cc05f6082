import type { IncomingHttpHeaders } from 'node:http'
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { Content, Finish } from './reply.ts'
import { type RequestFacts, type SeenMessage, seenMessage, SESSION_HEADER, toolNameOf } from './request.ts'

type Block =
  | { type: 'text'; text: string }
  | { type: 'thinking'; thinking: string }
  | { type: 'image' }
  | { type: 'tool_use'; id: string; name: string; input: unknown }
  | { type: 'tool_result'; tool_use_id: string; content: string | Block[]; is_error?: boolean }

export interface MessagesRequest {
  model: string
  system?: string | Block[]
  messages: { role: 'user' | 'assistant' | 'system'; content: string | Block[] }[]
  tools?: { name: string; description: string; input_schema: ToolSchema['parameters'] }[]
  temperature?: number
  max_tokens: number
  thinking?: { type: string }
  output_config?: { effort?: string }
}

const STOP_REASONS = { stop: 'end_turn', 'tool-calls': 'tool_use', 'max-tokens': 'max_tokens' }

const blocksOf = (content: string | Block[]): Block[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

const textOf = (content: string | Block[]) =>
  blocksOf(content)
    .flatMap((block) => (block.type === 'text' ? [block.text] : []))
    .join('')

function readReply(blocks: Block[]): SeenMessage {
  return seenMessage('assistant', {
    text: textOf(blocks),
    reasoning: blocks.map((block) => (block.type === 'thinking' ? block.thinking : '')).join(''),
    toolCalls: blocks
      .filter((block) => block.type === 'tool_use')
      .map(({ id, name, input }) => ({ id, name, arguments: JSON.stringify(input) })),
  })
}

/** This format joins all that lies between two replies into one message, so each block is read as its own. */
function readInput(role: 'user' | 'system', block: Block, earlier: SeenMessage[]): SeenMessage {
  if (block.type !== 'tool_result') {
    return seenMessage(role, { text: textOf([block]), images: Number(block.type === 'image') })
  }
  const { tool_use_id: callId, content, is_error: isError } = block
  const text = textOf(content)
  return seenMessage('tool', { text, toolResults: [{ callId, name: toolNameOf(callId, earlier), text, isError }] })
}

export function readMessagesRequest(
  provider: string,
  body: MessagesRequest,
  headers: IncomingHttpHeaders,
): RequestFacts {
  const messages: SeenMessage[] = []
  for (const { role, content } of body.messages) {
    const blocks = blocksOf(content)
    if (role === 'assistant') messages.push(readReply(blocks))
    else messages.push(...blocks.map((block) => readInput(role, block, messages)))
  }
  return {
    provider,
    model: body.model,
    system: textOf(body.system ?? ''),
    messages,
    tools: (body.tools ?? []).map(({ name, description, input_schema: parameters }) => ({
      name,
      description,
      parameters,
    })),
    temperature: body.temperature,
    effort: body.thinking?.type === 'disabled' ? 'off' : body.output_config?.effort,
    maxTokens: body.max_tokens,
    sessionId: headers[SESSION_HEADER]?.toString(),
    headers,
    raw: body,
  }
}

function blockAndDelta(part: Content) {
  if (part.kind === 'tool-call') {
    const { id, name, arguments: json } = part.call
    return { block: { type: 'tool_use', id, name, input: {} }, delta: { type: 'input_json_delta', partial_json: json } }
  }
  const type = part.kind === 'text' ? 'text' : 'thinking'
  return { block: { type, [type]: '' }, delta: { type: `${type}_delta`, [type]: part.text } }
}

/** Turns one reply, beat by beat, into the events of its stream. */
export function messageEvents(): (beat: Content | Finish) => { type: string }[] {
  let index = -1
  let open: Content['kind'] | undefined

  return (beat) => {
    const events: ({ type: string } & Record<string, unknown>)[] = []
    if (!open) events.push({ type: 'message_start', message: { role: 'assistant', content: [], usage: {} } })
    const continues = open === beat.kind && open !== 'tool-call'
    if (open && !continues) events.push({ type: 'content_block_stop', index })

    if (beat.kind === 'finish') {
      const { inputTokens, outputTokens, cacheReadTokens } = beat.usage ?? {}
      const usage = { input_tokens: inputTokens, output_tokens: outputTokens, cache_read_input_tokens: cacheReadTokens }
      const delta = { stop_reason: STOP_REASONS[beat.reason] }
      return [...events, { type: 'message_delta', delta, usage }, { type: 'message_stop' }]
    }
    const { block, delta } = blockAndDelta(beat)
    if (!continues) events.push({ type: 'content_block_start', index: ++index, content_block: block })
    open = beat.kind
    return [...events, { type: 'content_block_delta', index, delta }]
  }
}
