import type { Agent } from '@deepseek-ai/dsh-agent'
import { isAgentLoopRequest, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import type { Failure } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Charge } from '../../runs/ledger.ts'
import { addUsage, NO_USAGE } from '../../runs/usage.ts'
import { Reply, TOO_LONG } from '../model/reply.ts'

const CUT_OFF: StreamChunk = {
  type: 'finish',
  reason: { kind: 'error', failure: { code: 'CONFER_TOO_LONG', message: TOO_LONG } },
}

export interface Metered {
  purpose: string
  chargeTo?: Charge
  /** Chunks of every model call that the child makes. */
  onChunk?(chunk: StreamChunk): void
}

/** Records each model call of one child in the ledger, and holds the child to the token caps and the size of a reply. */
export class ChildMeter {
  usage = NO_USAGE
  /** The latest call's reply, whole or not. */
  reply = new Reply()
  /** Why the latest call failed, or why the next could not start. */
  failure: Failure | undefined

  readonly #runtime: Runtime
  readonly #metered: Metered

  constructor(runtime: Runtime, metered: Metered) {
    this.#runtime = runtime
    this.#metered = metered
  }

  holdToCaps(child: Agent): void {
    child.ctx.on('agent/pre-step', async (_step, next) => {
      const refusal = this.#runtime.ledger.refusal(this.#metered.chargeTo)
      if (!refusal) return next()
      this.failure = refusal.failure
      return { kind: 'reject' }
    })
  }

  async *tap(request: GenerateOptions, chunks: AsyncIterable<StreamChunk>): AsyncGenerator<StreamChunk> {
    const { purpose, chargeTo, onChunk } = this.#metered
    // Compaction is paid for too, but is not the child speaking.
    const speaks = isAgentLoopRequest(request)
    const reply = new Reply()
    const startedAt = performance.now()
    if (speaks) this.reply = reply
    try {
      for await (const chunk of chunks) {
        reply.push(chunk)
        if (reply.isTooLong) {
          reply.push(CUT_OFF)
          yield CUT_OFF
          return
        }
        if (speaks) onChunk?.(chunk)
        yield chunk
      }
    } finally {
      const { usage, failure } = reply
      if (speaks) this.failure = failure
      this.usage = addUsage(this.usage, usage)
      const outcome = request.signal?.aborted ? 'stopped' : (failure?.cause ?? 'ok')
      this.#runtime.ledger.record({
        purpose,
        chargeTo,
        route: request,
        usage,
        ms: performance.now() - startedAt,
        outcome,
      })
    }
  }
}
