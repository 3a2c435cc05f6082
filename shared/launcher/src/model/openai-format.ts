import type { IncomingHttpHeaders } from 'node:http'
import type { TokenUsage, ToolSchema } from '@deepseek-ai/dsh-llm'
import type { Content, Finish } from './reply.ts'
import { type RequestFacts, type SeenMessage, seenMessage, SESSION_HEADER, toolNameOf } from './request.ts'

interface ChatMessage {
  role: SeenMessage['role'] | 'developer'
  content?: string | { type: string; text?: string }[] | null
  reasoning_content?: string
  tool_calls?: { id: string; function: { name: string; arguments: string } }[]
  tool_call_id?: string
}

export interface ChatRequest {
  model: string
  messages: ChatMessage[]
  stream?: boolean
  tools?: { function: ToolSchema }[]
  temperature?: number
  max_tokens?: number
  max_completion_tokens?: number
  reasoning_effort?: string
  thinking?: { type: string }
}

const FINISH_REASONS = { stop: 'stop', 'tool-calls': 'tool_calls', 'max-tokens': 'length' }

function readMessage(message: ChatMessage, earlier: SeenMessage[]): SeenMessage {
  const parts = Array.isArray(message.content) ? message.content : [{ type: 'text', text: message.content }]
  const text = parts.map((part) => part.text ?? '').join('')
  const callId = message.tool_call_id
  return seenMessage(message.role === 'developer' ? 'system' : message.role, {
    text,
    reasoning: message.reasoning_content ?? '',
    images: parts.filter((part) => part.type === 'image_url').length,
    toolCalls: (message.tool_calls ?? []).map((call) => ({ id: call.id, ...call.function })),
    toolResults: callId ? [{ callId, name: toolNameOf(callId, earlier), text }] : [],
  })
}

export function readChatRequest(provider: string, body: ChatRequest, headers: IncomingHttpHeaders): RequestFacts {
  const messages: SeenMessage[] = []
  for (const message of body.messages) messages.push(readMessage(message, messages))
  const system = messages[0]?.role === 'system' ? messages.shift() : undefined
  return {
    provider,
    model: body.model,
    system: system?.text ?? '',
    messages,
    tools: (body.tools ?? []).map((tool) => tool.function),
    temperature: body.temperature,
    effort: body.thinking?.type === 'disabled' ? 'off' : body.reasoning_effort,
    maxTokens: body.max_tokens ?? body.max_completion_tokens,
    sessionId: headers[SESSION_HEADER]?.toString(),
    headers,
    raw: body,
  }
}

function wireUsage(usage: TokenUsage | null) {
  if (!usage) return undefined
  const promptTokens = usage.inputTokens + (usage.cacheReadTokens ?? 0)
  return {
    prompt_tokens: promptTokens,
    completion_tokens: usage.outputTokens,
    total_tokens: promptTokens + usage.outputTokens,
    prompt_tokens_details: { cached_tokens: usage.cacheReadTokens },
    completion_tokens_details: { reasoning_tokens: usage.reasoningTokens },
  }
}

function wireToolCalls(content: Content[]) {
  return content
    .filter((part) => part.kind === 'tool-call')
    .map(({ call: { id, ...call } }, index) => ({ index, id, type: 'function', function: call }))
}

/** The stream chunk for the last item of `sent`. */
export function contentChunk(sent: Content[]) {
  const latest = sent.at(-1)
  const delta = {
    role: 'assistant',
    content: latest?.kind === 'text' ? latest.text : undefined,
    reasoning_content: latest?.kind === 'reasoning' ? latest.text : undefined,
    tool_calls: latest?.kind === 'tool-call' ? wireToolCalls(sent).slice(-1) : undefined,
  }
  return { object: 'chat.completion.chunk', choices: [{ index: 0, delta, finish_reason: null }] }
}

export function finishChunk({ reason, usage }: Finish) {
  const choice = { index: 0, delta: {}, finish_reason: FINISH_REASONS[reason] }
  return { object: 'chat.completion.chunk', choices: [choice], usage: wireUsage(usage) }
}

/** The whole reply, for a caller that did not ask for a stream. */
export function completion(content: Content[], { reason, usage }: Finish) {
  const join = (kind: 'text' | 'reasoning') => content.map((part) => (part.kind === kind ? part.text : '')).join('')
  const message = {
    role: 'assistant',
    content: join('text'),
    reasoning_content: join('reasoning'),
    tool_calls: wireToolCalls(content),
  }
  const choice = { index: 0, message, finish_reason: FINISH_REASONS[reason] }
  return { object: 'chat.completion', choices: [choice], usage: wireUsage(usage) }
}
