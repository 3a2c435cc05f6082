import type { StreamChunk } from '@dsh-confer/core/host'
import type { Failure } from '@dsh-confer/core/outcome'
import { NO_USAGE, type Usage } from '@dsh-confer/core/runs'
import { splitToolMarkup } from '../advisor/tool-markup.ts'
import type { Message } from '../wire.ts'

const TEXT_LIMIT = 100_000
/** Only the end of longer thinking is kept. */
const REASONING_KEPT = 50_000
/** Local servers often leave a model's thinking in its text. */
const INLINE_THINKING = /^\s*<think>([\s\S]*?)(?:<\/think>|$)/

export type Spoken = { text: string; usage: Usage } & ({ ok: true } | { ok: false; failure: Failure })

export function unspoken(failure: Failure): Spoken {
  return { ok: false, failure, text: '', usage: NO_USAGE }
}

/** The advice in a reply: neither the thinking before it nor tool calls written out as markup. */
export function adviceIn(reply: string): string {
  return splitToolMarkup(reply.replace(INLINE_THINKING, '')).text.trim()
}

/** Writes one or more model calls into a message as they stream. */
export class Speech {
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

  end(spoken: Spoken): void {
    const { message } = this
    const { inputTokens, cachedTokens, outputTokens } = spoken.usage
    if (spoken.ok) this.#reply = spoken.text
    this.#show()
    message.tokens = inputTokens + cachedTokens + outputTokens

    const failure = this.#failureOf(spoken)
    if (!failure) message.state = 'done'
    else if (failure.cause === 'stopped') message.state = 'stopped'
    else Object.assign(message, { state: 'failed', problem: failure })
  }

  #failureOf(spoken: Spoken): Failure | undefined {
    if (this.#tooLong.signal.aborted) {
      return { cause: 'truncated', message: `The reply is longer than ${TEXT_LIMIT} characters.` }
    }
    if (spoken.ok) return this.message.text ? undefined : { cause: 'empty', message: 'The reply held no advice.' }
    // A child can be ended from outside, and nobody then asked for the sitting to stop.
    if (spoken.failure.cause === 'stopped' && !this.signal.aborted) return { ...spoken.failure, cause: 'cut' }
    return spoken.failure
  }

  #show(): void {
    const reply = this.#reply.slice(0, TEXT_LIMIT)
    this.message.text = adviceIn(reply)
    this.message.reasoning = (this.#reasoning + (INLINE_THINKING.exec(reply)?.[1] ?? '')).trim()
  }
}
