import type { ReplySoFar } from '@dsh-confer/core/calls'
import type { StreamChunk } from '@dsh-confer/core/host'
import { failure, type Failure } from '@dsh-confer/core/outcome'
import { NO_USAGE, tokensOf, type Usage } from '@dsh-confer/core/runs'
import type { Message } from '../wire.ts'
import { splitToolMarkup } from './tool-markup.ts'

const TEXT_LIMIT = 100_000
/** Only the end of longer thinking is kept. */
const REASONING_KEPT = 50_000
const TOO_LONG = failure('truncated', {
  en: `The reply is longer than ${TEXT_LIMIT} characters.`,
  zh: `回复超过了 ${TEXT_LIMIT} 个字符。`,
})
const NO_ADVICE = failure('empty', { en: 'The reply held no advice.', zh: '回复中没有任何建议。' })

export type Reply = { text: string; usage: Usage } & ({ ok: true } | { ok: false; failure: Failure })

export function noReply(failure: Failure): Reply {
  return { ok: false, failure, text: '', usage: NO_USAGE }
}

/** The advice in a reply: without the tool calls that are written out as markup. */
export function adviceIn(reply: string): string {
  return splitToolMarkup(reply).text.trim()
}

/** Writes one or more model calls into a message as they stream. */
export class MessageWriter {
  readonly message: Message
  /** Fires on Stop, and when the text passes its limit. */
  readonly signal: AbortSignal
  readonly #tooLong = new AbortController()
  #reply: ReplySoFar = { text: '', reasoning: '' }
  /** The thinking of the replies before this one. */
  #earlier = ''

  constructor(heading: Pick<Message, 'kind' | 'round' | 'advisorId' | 'shown'>, signal: AbortSignal) {
    this.message = { ...heading, at: Date.now(), state: 'streaming', text: '', reasoning: '', tools: [], tokens: 0 }
    this.signal = AbortSignal.any([signal, this.#tooLong.signal])
  }

  readonly onChunk = (_chunk: StreamChunk, reply: ReplySoFar): void => {
    if (this.message.state !== 'streaming') return
    if (reply !== this.#reply) this.discardReply()
    this.#reply = reply
    if (reply.text.length > TEXT_LIMIT) this.#tooLong.abort(new Error('The reply is too long.'))
    this.#show()
  }

  /** What came before a retry or a tool call is not the answer. */
  readonly discardReply = (): void => {
    this.#earlier = this.message.reasoning
    this.#reply = { text: '', reasoning: '' }
    this.#show()
  }

  end(reply: Reply): void {
    const { message } = this
    this.#show(reply.ok ? reply.text : this.#reply.text)
    message.tokens = tokensOf(reply.usage)

    const problem = this.#failureOf(reply)
    if (!problem) message.state = 'done'
    else if (problem.cause === 'stopped') message.state = 'stopped'
    else Object.assign(message, { state: 'failed', problem })
  }

  #failureOf(reply: Reply): Failure | undefined {
    if (this.#tooLong.signal.aborted) return TOO_LONG
    if (reply.ok) return this.message.text ? undefined : NO_ADVICE
    // A child can be ended from outside, and nobody then asked for the run to stop.
    if (reply.failure.cause === 'stopped' && !this.signal.aborted) return { ...reply.failure, cause: 'cut' }
    return reply.failure
  }

  #show(text = this.#reply.text): void {
    this.message.text = adviceIn(text.slice(0, TEXT_LIMIT))
    this.message.reasoning = `${this.#earlier}\n\n${this.#reply.reasoning}`.trim().slice(-REASONING_KEPT)
  }
}
