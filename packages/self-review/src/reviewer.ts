import { callModel } from '@dsh-confer/core/calls'
import type { Route } from '@dsh-confer/core/host'
import { succeeded } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Charge } from '@dsh-confer/core/runs'
import { Breaker } from './breaker.ts'
import type { Config } from './config.ts'
import { appendDebugLine } from './debug-log.ts'
import { review, type Review, type Subject } from './review/review.ts'
import type { Unchecked } from './wire.ts'

/** Mostly room to think: a verdict takes a few dozen. */
const OUTPUT_TOKENS = 4096

export interface Commission {
  config: Config
  /** The route that wrote the draft. */
  writer: Route
  chargeTo: Charge
}

export type Reviewed = Review & { model: string; ms: number }

/** Runs reviews on the host's models. */
export class Reviewer {
  readonly #runtime: Runtime
  readonly #breaker = new Breaker()

  constructor(runtime: Runtime) {
    this.#runtime = runtime
  }

  /** Why a review is not worth waiting for, if that is known beforehand. */
  obstacle(commission: Commission): Unchecked | undefined {
    const pause = this.#breaker.pause(nameOf(routeOf(commission)))
    if (pause) return { state: 'unchecked', cause: 'paused', detail: pause }
    const cap = this.#runtime.ledger.refusal(commission.chargeTo)
    return cap && { state: 'unchecked', cause: 'token-cap', detail: cap.failure.message }
  }

  /** Gives a paused model another chance. */
  resume(): void {
    this.#breaker.reset()
  }

  async review(subject: Subject, commission: Commission, signal: AbortSignal): Promise<Reviewed> {
    const { config, writer } = commission
    const route = routeOf(commission)
    const startedAt = performance.now()
    const outcome = await review(subject, {
      digestChars: config.digestChars,
      mask: route.provider !== writer.provider,
      ask: (prompt) => this.#ask(prompt, commission, signal),
    })
    const ms = Math.round(performance.now() - startedAt)
    this.#tally(nameOf(route), outcome)

    if (config.debug) {
      const written = appendDebugLine(config.debugFile, { draftChars: subject.draft.length, ms }, outcome)
      this.#runtime.background('Writing the debug log', written)
    }
    return { ...outcome, model: nameOf(route), ms }
  }

  async #ask(prompt: string, commission: Commission, signal: AbortSignal) {
    const result = await callModel(this.#runtime, {
      purpose: 'review',
      route: routeOf(commission),
      chargeTo: commission.chargeTo,
      prompt,
      knownTo: commission.writer.provider,
      temperature: 0,
      maxTokens: OUTPUT_TOKENS,
      timeoutMs: commission.config.timeoutMs,
      signal,
    })
    return result.ok ? succeeded(result.text) : result
  }

  /** A reply that is no verdict wastes the wait as an outage does. A refused fix is a verdict. */
  #tally(model: string, outcome: Review): void {
    if (outcome.state !== 'unchecked' || outcome.cause === 'refused') return this.#breaker.answered(model)
    const { cause, detail = cause } = outcome
    if (cause !== 'stopped' && cause !== 'token-cap') this.#breaker.failed(model, detail)
  }
}

function routeOf({ config: { reviewModel }, writer }: Commission): Route {
  if (reviewModel === '') return writer
  const slash = reviewModel.indexOf('/')
  return { provider: reviewModel.slice(0, slash), model: reviewModel.slice(slash + 1) }
}

function nameOf(route: Route): string {
  return `${route.provider}/${route.model}`
}
