import type { ToolSchema } from '@deepseek-ai/dsh-llm'

export const SESSION_HEADER = 'x-deepseek-harness-session-id'

export interface SeenToolCall {
  id: string
  name: string
  /** JSON text, as the model wrote it. */
  arguments: string
}

export interface SeenToolResult {
  callId: string
  name: string
  text: string
  /** The OpenAI format has no such flag. */
  isError?: boolean
}

export interface SeenMessage {
  role: 'system' | 'user' | 'assistant' | 'tool'
  /** For the `tool` role, the text of its results. */
  text: string
  reasoning: string
  images: number
  toolCalls: SeenToolCall[]
  toolResults: SeenToolResult[]
}

/** What a transport reads from its own request format. */
export interface RequestFacts {
  provider: string
  model: string
  system: string
  messages: SeenMessage[]
  tools: ToolSchema[]
  temperature?: number
  effort?: string
  maxTokens?: number
  sessionId?: string
  /** Only over HTTP. */
  headers?: Record<string, string | string[] | undefined>
  /** The `GenerateOptions` in process, the JSON body over HTTP. */
  raw: unknown
}

export interface ModelRequest extends RequestFacts {
  toolNames: string[]
  /** The system prompt and every message, with reasoning and tool arguments. */
  allText: string
  /** All user text since the last assistant message. The host adds its context there too. */
  userText: string
  /** The tool results since the last assistant message. */
  toolResults: SeenToolResult[]
  /** Becomes true if the caller leaves before the reply ends. */
  aborted: boolean
  /** Becomes true once the reply has ended, in whatever way. */
  done: boolean
}

export function seenMessage(role: SeenMessage['role'], parts: Partial<SeenMessage>): SeenMessage {
  return { role, text: '', reasoning: '', images: 0, toolCalls: [], toolResults: [], ...parts }
}

/** A result carries only its call's id, so its name comes from the earlier messages. */
export function toolNameOf(callId: string, earlier: SeenMessage[]): string {
  return earlier.flatMap((message) => message.toolCalls).findLast((call) => call.id === callId)?.name ?? ''
}

export function describeRequest(facts: RequestFacts): ModelRequest {
  const lastAssistant = facts.messages.findLastIndex((message) => message.role === 'assistant')
  const recent = facts.messages.slice(lastAssistant + 1)
  const texts = facts.messages.flatMap((message) => [
    message.reasoning,
    message.text,
    ...message.toolCalls.map((call) => call.arguments),
  ])
  return {
    ...facts,
    toolNames: facts.tools.map((tool) => tool.name),
    allText: [facts.system, ...texts].filter(Boolean).join('\n'),
    userText: recent
      .filter((message) => message.role === 'user')
      .map((message) => message.text)
      .join('\n'),
    toolResults: recent.flatMap((message) => message.toolResults),
    aborted: false,
    done: false,
  }
}
