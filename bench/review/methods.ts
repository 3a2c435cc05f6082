import { failed, messageOf, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { APIConnectionTimeoutError, APIError, OpenAI } from 'openai'
import { review } from '../../packages/self-review/src/review/review.ts'
import { UsageError } from '../cli.ts'
import type { Endpoint } from '../endpoint.ts'
import type { Row } from './rows.ts'

const DIGEST_CHARS = 4000
/** The server cannot be used at all, so no row should be charged with it. */
const SETUP_STATUSES = new Set([undefined, 401, 403, 404])

export interface Settings extends Endpoint {
  maxTokens: number
  timeoutMs: number
}

/** What the user would be shown, or why the draft went out unchecked. */
type Delivery = { text: string } | { unchecked: string }

export type Attempt = Delivery & { replies: string[]; inputTokens: number; outputTokens: number; ms: number }

type Method = (row: Row, ask: (prompt: string) => Promise<Outcome<string>>) => Promise<Delivery>

export const METHODS = {
  async review({ question, draft, evidence }, ask) {
    const subject = { request: question, draft, evidence, unseen: [] }
    const outcome = await review(subject, { digestChars: DIGEST_CHARS, mask: false, ask })
    if (outcome.state !== 'unchecked') return { text: outcome.state === 'fix' ? outcome.text : draft }
    return { unchecked: outcome.cause === 'refused' ? (outcome.detail ?? outcome.cause) : outcome.cause }
  },

  async baseline({ question, draft, evidence }, ask) {
    const prompt = [
      `Question:\n${question}`,
      ...evidence.map((call) => `Output of ${call.tool} ${call.arguments}:\n${call.output}`),
      `Draft answer:\n${draft}`,
      'Check this draft and rewrite it without any mistakes. Reply with the rewritten answer only, in the same format.',
    ]
    const reply = await ask(prompt.join('\n\n'))
    if (!reply.ok) return { unchecked: reply.failure.cause }
    return { text: reply.value.replace(/^\s*<think>[\s\S]*?<\/think>/, '') }
  },
} satisfies Record<string, Method>

export type MethodName = keyof typeof METHODS

export async function attempt(method: MethodName, row: Row, settings: Settings): Promise<Attempt> {
  const { baseUrl, model, apiKey, maxTokens, timeoutMs } = settings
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

  const startedAt = performance.now()
  const delivery = await METHODS[method](row, ask)
  return { ...delivery, ...spent, ms: Math.round(performance.now() - startedAt) }
}
