import { callModel } from '@dsh-confer/core/calls'
import { eventsOf, type Route } from '@dsh-confer/core/host'
import { succeeded, withDeadline } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import { describeFacts } from '@dsh-confer/core/turn'
import type { Config } from '../config.ts'
import type { Checked, CheckedRun, Checker, Origin } from '../release/checker.ts'
import type { Unchecked } from '../wire.ts'
import { Breaker } from './breaker.ts'
import { review, uncheckedBy, type Review } from './review.ts'
import { answersRequest, backgroundOf } from './subject.ts'

/** Mostly room to think: a verdict and the few lines before it take a few hundred. */
const OUTPUT_TOKENS = 4096
const NO_REQUEST: Unchecked = { state: 'unchecked', cause: 'no-request' }

export type ReviewListener = (review: Review, facts: { draftChars: number; ms: number }, config: Config) => void

/** Checks answers with one call to a model of the host. */
export class Reviewer implements Checker {
  readonly #runtime: Runtime
  readonly #onReviewed: ReviewListener
  readonly #breaker = new Breaker()

  constructor(runtime: Runtime, onReviewed: ReviewListener) {
    this.#runtime = runtime
    this.#onReviewed = onReviewed
  }

  obstacle(origin: Origin): Unchecked | undefined {
    const chargeTo = chargeOf(origin.session)
    if (!answersRequest(origin.session, chargeTo.turn)) return NO_REQUEST
    const pause = this.#breaker.pause(nameOf(routeOf(origin)))
    if (pause) return { state: 'unchecked', cause: 'paused', detail: pause.en, detailZh: pause.zh }
    const cap = this.#runtime.ledger.refusal(chargeTo)
    return cap && uncheckedBy(cap.failure)
  }

  /** Gives a paused model another chance. */
  resume(): void {
    this.#breaker.reset()
  }

  async check(draft: string, origin: Origin, run: CheckedRun): Promise<Checked | Unchecked> {
    const { session, config, writer } = origin
    const background = backgroundOf(eventsOf(session))
    if (!background) return NO_REQUEST

    const route = routeOf(origin)
    const call = { purpose: 'review', route, knownTo: writer.provider, chargeTo: chargeOf(session, run) }
    const limits = { temperature: 0, maxTokens: OUTPUT_TOKENS, timeoutMs: config.timeoutMs, signal: run.signal }
    const ask = async (prompt: string) => {
      const result = await callModel(this.#runtime, { ...call, ...limits, prompt })
      return result.ok ? succeeded(result.text) : result
    }
    const startedAt = performance.now()
    const options = { digestChars: config.digestChars, mask: route.provider !== writer.provider, ask }
    const read = await withDeadline({ timeoutMs: config.timeoutMs, signals: [run.signal] }, () => run.facts)
    const facts = read.ok && read.value && config.digestChars > 0 ? describeFacts(read.value) : ''
    const outcome = await review({ ...background, draft, facts }, options)
    const ms = Math.round(performance.now() - startedAt)
    this.#tally(nameOf(route), outcome)
    this.#onReviewed(outcome, { draftChars: draft.length, ms }, config)
    return outcome.state === 'unchecked' ? outcome : { ...outcome, model: nameOf(route), ms }
  }

  /** A reply that is no verdict wastes the wait as an outage does. */
  #tally(model: string, outcome: Review): void {
    if (outcome.state !== 'unchecked') return this.#breaker.answered(model)
    const { cause, detail: en = cause, detailZh: zh = en } = outcome
    if (cause !== 'stopped' && cause !== 'token-cap') this.#breaker.failed(model, { en, zh })
  }
}

function routeOf({ config: { reviewModel }, writer }: Origin): Route {
  if (reviewModel === '') return writer
  const slash = reviewModel.indexOf('/')
  return { provider: reviewModel.slice(0, slash), model: reviewModel.slice(slash + 1) }
}

const nameOf = (route: Route) => `${route.provider}/${route.model}`
