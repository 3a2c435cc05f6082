import { splitThinking } from '@dsh-confer/core/text'
import { review } from '../../packages/self-review/src/review/review.ts'
import { asker, type Settings } from '../ask.ts'
import type { Ask } from '../ask.ts'
import type { Row } from './rows.ts'

const DIGEST_CHARS = 4000

/** What the user would be shown, or why the draft went out unchecked. */
type Delivery = { text: string; objected?: boolean } | { unchecked: string }

export type Attempt = Delivery & { replies: string[]; inputTokens: number; outputTokens: number; ms: number }

type Method = (row: Row, ask: Ask) => Promise<Delivery>

export const METHODS = {
  async review({ question, draft, evidence }, ask) {
    const subject = { request: question, draft, evidence, unseen: [] }
    const outcome = await review(subject, { digestChars: DIGEST_CHARS, mask: false, ask })
    if (outcome.state === 'unchecked') return { unchecked: outcome.cause }
    return { text: outcome.state === 'fix' ? outcome.text : draft, objected: outcome.state === 'objection' }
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
    return { text: splitThinking(reply.value).answer }
  },
} satisfies Record<string, Method>

export type MethodName = keyof typeof METHODS

export async function attempt(method: MethodName, row: Row, settings: Settings): Promise<Attempt> {
  const { ask, spent } = asker(settings)
  const startedAt = performance.now()
  const delivery = await METHODS[method](row, ask)
  return { ...delivery, ...spent, ms: Math.round(performance.now() - startedAt) }
}
