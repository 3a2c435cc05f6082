import { failed, messageOf, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { APIConnectionTimeoutError, APIError, OpenAI } from 'openai'
import { UsageError } from './cli.ts'
import type { Endpoint } from './endpoint.ts'

/** The server cannot be used at all, so no row should be charged with it. */
const SETUP_STATUSES = new Set([undefined, 401, 403, 404])

export interface Settings extends Endpoint {
  maxTokens: number
  timeoutMs: number
}

export type Ask = (prompt: string) => Promise<Outcome<string>>

/** Asks a model one prompt at a time, and keeps count of what that cost. */
export function asker({ baseUrl, model, apiKey, maxTokens, timeoutMs }: Settings) {
  const client = new OpenAI({ baseURL: baseUrl, apiKey })
  const spent = { replies: [] as string[], inputTokens: 0, outputTokens: 0 }

  async function ask(content: string): Promise<Outcome<string>> {
    const signal = AbortSignal.timeout(timeoutMs)
    try {
      // Streamed, because Node gives up on a response that is silent for five minutes.
      const messages = [{ role: 'user' as const, content }]
      const request = { model, messages, temperature: 0, max_tokens: maxTokens }
      const { choices, usage } = await client.chat.completions
        .stream({ ...request, stream_options: { include_usage: true } }, { signal })
        .finalChatCompletion()
      const text = choices[0]?.message.content ?? ''
      spent.replies.push(text)
      spent.inputTokens += usage?.prompt_tokens ?? 0
      spent.outputTokens += usage?.completion_tokens ?? 0
      if (choices[0]?.finish_reason === 'length') return failed('truncated', 'It ran out of tokens.')
      return text.trim() === '' ? failed('empty', 'It said nothing.') : succeeded(text)
    } catch (error) {
      if (signal.aborted || error instanceof APIConnectionTimeoutError) return failed('timeout', 'It took too long.')
      if (!(error instanceof APIError && SETUP_STATUSES.has(error.status))) return failed('error', messageOf(error))
      throw new UsageError(`Cannot use ${model} at ${baseUrl}: ${error.message}`)
    }
  }

  return { ask, spent }
}
