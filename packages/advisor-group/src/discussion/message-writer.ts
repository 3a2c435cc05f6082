import type { StreamChunk } from '@dsh-confer/core/host'
import type { Failure } from '@dsh-confer/core/outcome'
import { NO_USAGE, tokensOf, type Usage } from '@dsh-confer/core/runs'
import type { Message } from '../wire.ts'
import { splitToolMarkup } from './tool-markup.ts'

const TEXT_LIMIT = 100_000
/** Only the end of longer thinking is kept. */
const REASONING_KEPT = 50_000
/** Local servers often leave a model's thinking in its text. */
const INLINE_THINKING = /^\s*<think>([\s\S]*?)(?:<\/think>|$)/

export type Reply = { text: string; usage: Usage } & ({ ok: true } | { ok: false; failure: Failure })

export function noReply(failure: Failure): Reply {
  return { ok: false, failure, text: '', usage: NO_USAGE }
}

/** The advice in a reply: neither the thinking before it nor tool calls written out as markup. */
export function adviceIn(reply: string): string {
  return splitToolMarkup(reply.replace(INLINE_THINKING, '')).text.trim()
}

/** Writes one or more model calls into a message as they stream. */
export class MessageWriter {
  readonly message: Message
  /** Fires on Stop, and when the text passes its limit. */
  readonly signal: AbortSignal
  readonly #tooLong = new AbortController()
  #reply = ''
  #reasoning = ''
  #replyEnded = false

  constructor(heading: Pick<Message, 'kind' | 'round' | 'advisorId'>, signal: AbortSignal) {
    this.message = { ...heading, at: Date.now(), state: 'streaming', text: '', reasoning: '', tools: [], tokens: 0 }
    this.signal = AbortSignal.any([signal, this.#tooLong.signal])
  }

  readonly onChunk = (chunk: StreamChunk): void => {
    if (this.message.state !== 'streaming') return
    if (this.#replyEnded) this.discardReply()
    this.#replyEnded = chunk.type === 'finish'
    if (chunk.type === 'text-delta') this.#reply += chunk.text
    else if (chunk.type === 'reasoning-delta') this.#reasoning = (this.#reasoning + chunk.text).slice(-REASONING_KEPT)
    else return
    if (this.#reply.length > TEXT_LIMIT) this.#tooLong.abort(new Error('The reply is too long.'))
    this.#show()
  }

  /** What came before a retry or a tool call is not the answer. */
  readonly discardReply = (): void => {
    if (/[^\n]$/.test(this.#reasoning.slice(-1))) this.#reasoning += '\n\n'
    this.#reply = ''
    this.#show()
  }

  end(reply: Reply): void {
    const { message } = this
    if (reply.ok) this.#reply = reply.text
    this.#show()
    message.tokens = tokensOf(reply.usage)

    const failure = this.#failureOf(reply)
    if (!failure) message.state = 'done'
    else if (failure.cause === 'stopped') message.state = 'stopped'
    else Object.assign(message, { state: 'failed', problem: failure })
  }

  #failureOf(reply: Reply): Failure | undefined {
    if (this.#tooLong.signal.aborted) {
      return { cause: 'truncated', message: `The reply is longer than ${TEXT_LIMIT} characters.` }
    }
    if (reply.ok) return this.message.text ? undefined : { cause: 'empty', message: 'The reply held no advice.' }
    // A child can be ended from outside, and nobody then asked for the run to stop.
    if (reply.failure.cause === 'stopped' && !this.signal.aborted) return { ...reply.failure, cause: 'cut' }
    return reply.failure
  }

  #show(): void {
    const reply = this.#reply.slice(0, TEXT_LIMIT)
    this.message.text = adviceIn(reply)
    this.message.reasoning = (this.#reasoning + (INLINE_THINKING.exec(reply)?.[1] ?? '')).trim()
  }
}
