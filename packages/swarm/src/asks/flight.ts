import { withDeadline, type Failure } from '@dsh-confer/core/outcome'
import { clip } from '@dsh-confer/core/text'
import type { Swarm } from '../swarm.ts'
import { failure, interruption, type Ask, type Ending, type Errand } from './ask.ts'
import { askACopy } from './via-copy.ts'
import { askTheSession } from './via-session.ts'

const ANSWER_LIMIT = 100_000

interface Launch extends Omit<Errand, 'update'> {
  /** The asker's Stop, while it waits. */
  signal?: AbortSignal
  /** Says whether an ask that has just ended is to be posted back. */
  postsBack(ask: Ask): boolean
}

/** One ask from start to end. It settles exactly once, whatever happens to the target, the asker or the plugin. */
export class Flight {
  ask: Ask
  /** Resolves once the question is with the target, or cannot get there. */
  readonly delivered: Promise<void>
  readonly settled: Promise<Ask>

  readonly #parts: Pick<Swarm, 'runtime' | 'book'>
  readonly #delivery = Promise.withResolvers<void>()
  readonly #withdrawal = new AbortController()

  constructor(parts: Pick<Swarm, 'runtime' | 'book'>, launch: Launch) {
    this.#parts = parts
    this.ask = launch.ask
    this.delivered = this.#delivery.promise
    parts.book.save(launch.ask)
    parts.runtime.ledger.score('ask')
    this.settled = parts.runtime.track(this.#fly(launch))
  }

  /** A copy can be dropped at any time. A session that has taken the question is never cancelled. */
  withdraw(): boolean {
    const { state, via, takenAt } = this.ask
    if (state !== 'waiting' || (via === 'session' && takenAt !== undefined)) return false
    this.#withdrawal.abort()
    return true
  }

  async #fly({ signal, postsBack, ...parcel }: Launch): Promise<Ask> {
    const { ask } = parcel
    const { runtime, book } = this.#parts
    const errand = { ...parcel, update: (change: Partial<Ask>) => this.#update(change) }
    const limits = {
      timeoutMs: ask.deadline - ask.createdAt,
      signals: [signal, this.#withdrawal.signal, runtime.unloading],
    }
    const outcome = await withDeadline(limits, (stop) =>
      ask.via === 'copy' ? askACopy(runtime, errand, stop) : askTheSession(runtime.ctx, errand, stop),
    )

    const ending = outcome.ok ? outcome.value : this.#cutShort(outcome.failure)
    const settled = bounded({ ...this.ask, ...ending, settledAt: Date.now() })
    this.ask = postsBack(settled) ? { ...settled, postBack: 'due' } : settled
    book.save(this.ask)
    if (ending.state === 'done') runtime.ledger.score('ask-answered')
    this.#delivery.resolve()
    return this.ask
  }

  #update(change: Partial<Ask>): void {
    if (this.ask.state !== 'waiting') return
    this.ask = { ...this.ask, ...change }
    if (change.deliveredAt === undefined) return this.#parts.book.jot(this.ask)
    this.#parts.book.save(this.ask)
    this.#delivery.resolve()
  }

  #cutShort({ cause, message }: Failure): Ending {
    if (cause === 'error') return failure('delivery-failed', message)
    if (cause === 'timeout') return { state: 'timeout', error: 'timeout', note: `${message} ${this.#fate()}`.trim() }
    if (this.#withdrawal.signal.aborted) return interruption('withdrawn', 'The question was withdrawn.')
    if (this.#parts.runtime.unloading.aborted) {
      return interruption('host-stopped', 'The host or the plugin stopped before the answer came.')
    }
    return interruption('stopped', `Stopped while waiting. ${this.#fate()}`.trim())
  }

  #fate(): string {
    if (this.ask.via === 'copy') return ''
    if (this.ask.takenAt === undefined) return 'That session had not taken the question, so it was withdrawn.'
    return 'That session is still answering. Its answer will be in its own history, which via "copy" can read.'
  }
}

function bounded(ask: Ask): Ask {
  if (ask.answer.length <= ANSWER_LIMIT) return ask
  const note = `The answer is longer than ${ANSWER_LIMIT} characters, so its middle is left out. ${ask.note ?? ''}`
  return { ...ask, answer: clip(ask.answer, ANSWER_LIMIT), partial: true, note: note.trim() }
}
