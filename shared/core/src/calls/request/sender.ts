import type { GenerateOptions, StreamChunk } from '@deepseek-ai/dsh-llm'
import { failure, type Failed, type Failure, type FailureCause } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Charge } from '../../runs/ledger.ts'
import { addUsage, NO_USAGE, type Usage } from '../../runs/usage.ts'
import { fitRequest, turnsThinkingOff } from './fit.ts'
import { correctEnding } from './host-ending.ts'
import { withoutHttpTimeouts } from './http-timeouts.ts'
import { likelyCost } from './likely-cost.ts'
import { refusedPart } from './refused.ts'
import { Reply, type ReplySoFar } from './reply.ts'
import { notesOn } from './route-notes.ts'

export type Chunks = AsyncIterable<StreamChunk>
type Stream = (request: GenerateOptions) => Chunks

/** The code of an error with which Confer itself ends a request. */
export const ENDED_HERE = 'CONFER_ENDED'

const WAITED_FOR_CAP = failure('token-cap', {
  en: "Other calls held what is left of Confer's token cap until the time was up.",
  zh: 'Confer token 上限的剩余额度一直被其他调用占用，直到超时。',
})

export interface Sending {
  /** A short fixed name for the ledger. */
  purpose: string
  chargeTo?: Charge
  /** Every chunk of every request, and the reply that it belongs to. */
  onChunk?(chunk: StreamChunk, reply: ReplySoFar): void
}

/** What came of a side call or a child. One that failed keeps the text that it had. */
export type Sent = ReplySoFar & {
  /** Its tools were left out, because the model takes none. */
  withoutTools: boolean
  usage: Usage
  ms: number
} & ({ ok: true } | Failed)

/** Sends the requests of one side call or child: within the caps, without what the server refuses, and recorded. */
export class Sender {
  /** The latest reply, whole or not. */
  reply = new Reply()
  /** Why the latest request that ended failed, or could not start. */
  failure: Failure | undefined

  #usage = NO_USAGE
  #withoutTools = false
  #isReserving = false
  readonly #startedAt = performance.now()
  readonly #runtime: Runtime
  readonly #sending: Sending
  readonly #unrecorded = new Set<(outcome: 'ok' | FailureCause) => void>()

  constructor(runtime: Runtime, sending: Sending) {
    this.#runtime = runtime
    this.#sending = sending
  }

  /** A refusal that a repeat gets round is never yielded. `aside` is for a request that is not the model's answer. */
  async *send(wanted: GenerateOptions, stream: Stream, { aside = false } = {}): AsyncGenerator<StreamChunk> {
    const notes = notesOn(this.#runtime, wanted)
    const refused = new Set(notes.refuses)
    for (;;) {
      const request = await fitRequest(this.#runtime.ctx, wanted, refused)
      const reply = new Reply({ startsInThinking: notes.opensThinking && !turnsThinkingOff(request) })
      if (!aside) this.reply = reply
      const reserved = await this.#reserve(request)
      if (!reserved.ok) {
        this.failure = reserved.failure
        return yield endWith(reserved.failure)
      }
      if (wanted.tools?.length && !request.tools) this.#withoutTools = true

      let part
      for await (const chunk of this.#recorded(request, stream, reply, reserved.value)) {
        const error = reply.size === 0 ? reply.providerFailure : undefined
        part = error && refusedPart(request, error)
        if (part) break
        if (!aside && !request.signal?.aborted) this.#sending.onChunk?.(chunk, reply)
        yield chunk
      }
      if (request.signal?.aborted) return
      if (part) {
        refused.add(part)
        continue
      }
      if (!aside) this.failure = reply.failure
      // An error can name a part that is not its cause, so only a repeat that got through is believed.
      if (!reply.providerFailure) for (const confirmed of refused) notes.refuses.add(confirmed)
      if (reply.openedInPrompt) notes.opensThinking = true
      return
    }
  }

  /** When the time ran out on the cap, or on repeats of a request that the server kept failing, that is the cause. */
  explain(ending: Failure): Failure {
    if (ending.cause !== 'timeout') return ending
    if (this.#isReserving) return WAITED_FOR_CAP
    const last = this.failure
    const wasRetrying = last && ['rate-limit', 'server', 'unreachable'].includes(last.cause) && this.reply.size === 0
    return wasRetrying ? last : ending
  }

  /** Records the requests that were cut short, and sums up. */
  end(ending: Failure | undefined): Sent {
    for (const record of this.#unrecorded) record(ending?.cause ?? 'stopped')
    this.reply.catchUp()
    const { text, reasoning } = this.reply
    const ms = Math.round(performance.now() - this.#startedAt)
    const facts = { text, reasoning, withoutTools: this.#withoutTools, usage: this.#usage, ms }
    return ending ? { ...facts, ok: false, failure: ending } : { ...facts, ok: true }
  }

  async #reserve(request: GenerateOptions) {
    this.#isReserving = true
    const reserved = await this.#runtime.ledger.reserve(
      this.#sending.chargeTo,
      () => likelyCost(request),
      request.signal,
    )
    this.#isReserving = false
    return reserved
  }

  async *#recorded(
    request: GenerateOptions,
    stream: Stream,
    reply: Reply,
    reservation?: string,
  ): AsyncGenerator<StreamChunk> {
    const { purpose, chargeTo } = this.#sending
    const startedAt = performance.now()
    const record = (outcome: 'ok' | FailureCause) => {
      if (!this.#unrecorded.delete(record)) return
      const { usage } = reply
      const ms = performance.now() - startedAt
      this.#usage = addUsage(this.#usage, usage)
      this.#runtime.ledger.record({ purpose, chargeTo, route: request, usage, ms, outcome, reservation })
    }
    if (request.signal?.aborted) return this.#runtime.ledger.release(reservation)
    this.#unrecorded.add(record)
    try {
      for await (const streamed of withoutHttpTimeouts(() => stream(request))) {
        const chunk = correctEnding(streamed, reply, request.model)
        reply.push(chunk)
        if (reply.isTooLong) return yield endWith(reply.failure)
        yield chunk
      }
    } finally {
      if (!request.signal?.aborted) record(reply.failure?.cause ?? 'ok')
    }
  }
}

function endWith({ message }: Failure = failure('error')): StreamChunk {
  return { type: 'finish', reason: { kind: 'error', failure: { code: ENDED_HERE, message } } }
}
