import type { ModelRequest, Reply } from '@dsh-confer/testkit/model'
import { OpenAI } from 'openai'
import type { ChatCompletionMessageParam } from 'openai/resources'
import type { Endpoint } from '../endpoint.ts'

export interface RelayOptions extends Endpoint {
  maxTokens: number
  withTools: boolean
}

/** The host may have used another format, so the chat is written anew. */
function chatOf({ system, messages }: ModelRequest): ChatCompletionMessageParam[] {
  const chat = messages.map(({ role, text: content, toolCalls, toolResults }): ChatCompletionMessageParam => {
    if (role === 'tool') return { role, content, tool_call_id: toolResults[0]?.callId ?? '' }
    if (toolCalls.length === 0) return { role, content }
    const calls = toolCalls.map(({ id, ...call }) => ({ id, type: 'function' as const, function: call }))
    return { role: 'assistant', content, tool_calls: calls }
  })
  return system ? [{ role: 'system', content: system }, ...chat] : chat
}

/** Passes a request that the host made to a real model, and gives its reply. */
export async function relay(seen: ModelRequest, options: RelayOptions): Promise<Reply> {
  const tools = seen.tools.map((tool) => ({ type: 'function' as const, function: tool }))
  const client = new OpenAI({ baseURL: options.baseUrl, apiKey: options.apiKey })
  const request = {
    model: options.model,
    messages: chatOf(seen),
    temperature: seen.temperature,
    max_tokens: options.maxTokens,
  }
  const { choices } = await client.chat.completions
    .stream({ ...request, ...(options.withTools && tools.length > 0 && { tools }) })
    .finalChatCompletion()
  const [choice] = choices
  return {
    text: [choice?.message.content ?? ''],
    toolCalls: choice?.message.tool_calls?.flatMap((call) => (call.type === 'function' ? call.function : [])),
    finish: choice?.finish_reason === 'length' ? 'max-tokens' : undefined,
  }
}
