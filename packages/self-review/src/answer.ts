import { randomUUID } from 'node:crypto'
import { eventsOf, optionalService, type FinishReason, type GenerateOptions, type Session } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { chargeOf } from '@dsh-confer/core/runs'
import type { Config } from './config.ts'
import type { Draft } from './draft.ts'
import type { Keeper } from './hold.ts'
import { nextMessageId } from './message-id.ts'
import type { AnswerRecord, Records } from './records.ts'
import { announce, reportOf } from './report.ts'
import type { Commission, Reviewed, Reviewer } from './reviewer.ts'
import { answersRequest, backgroundOf } from './subject.ts'
import type { Unchecked, UncheckedCause } from './wire.ts'

export interface Desk {
  runtime: Runtime
  reviewer: Reviewer
  records: Records
  /** The answers that are being held or reviewed. */
  active: Set<Answer>
}

type Plan = { state: 'review'; commission: Commission } | Unchecked
type Outcome = Reviewed | Unchecked

const unchecked = (cause: UncheckedCause, detail?: string): Unchecked => ({ state: 'unchecked', cause, detail })

/** One response of an agent, from its first chunk to its mark. It keeps the settings that it started with. */
export class Answer implements Keeper {
  /** Names the held text in the records, until it has a message id. */
  readonly id = randomUUID()
  readonly session: Session
  draftChars = 0
  checkingSince: number | undefined

  readonly #desk: Desk
  readonly #request: GenerateOptions
  readonly #config: Config
  readonly #release = new AbortController()
  readonly #cancel = new AbortController()
  readonly #onUnload = () => this.#stepAside(unchecked('stopped', 'The plugin was unloaded.'))
  /** Made only once the text is long enough, so that most Steps never read the log. */
  #plan: Plan | undefined
  #backedUp = false

  constructor(desk: Desk, session: Session, request: GenerateOptions, config: Config) {
    this.#desk = desk
    this.session = session
    this.#request = request
    this.#config = config
    if (config.mode === 'observe') this.#release.abort()
  }

  get released(): AbortSignal {
    return this.#release.signal
  }

  showNow(): void {
    this.#stepAside(unchecked('shown-early'))
  }

  watch(draft: Draft): void {
    if (this.#plan?.state === 'unchecked') return
    this.draftChars = draft.text.length
    if (draft.calledTool) this.#stepAside(unchecked('incomplete'))
    else if (this.draftChars > this.#config.maxChars) this.#stepAside(unchecked('long'))
    else if (draft.blockCount > 1) this.#stepAside(unchecked('several-blocks'))
    else if (!this.#plan && this.draftChars >= this.#config.minChars) this.#prepare()
  }

  async settle(draft: Draft, reason: FinishReason): Promise<string | undefined> {
    const { text } = draft
    const isAnswer = !draft.calledTool && text.trim() !== '' && reason.kind !== 'error' && reason.kind !== 'aborted'
    if (!isAnswer) return undefined
    if (reason.kind !== 'stop') this.#stepAside(unchecked('incomplete'))

    const { runtime } = this.#desk
    const hasPage = optionalService(runtime.ctx, 'webServer') !== undefined
    const outcome = this.#review(text)
    runtime.background('Marking an answer', this.#mark(text, outcome, hasPage))
    // A headless host exits with its Turn, so there even an observer has to be waited for.
    if (this.#config.mode === 'observe' && hasPage) return undefined

    const settled = await outcome
    return settled.state === 'fix' ? settled.text : undefined
  }

  close(undelivered: string | undefined): void {
    const { records, runtime } = this.#desk
    runtime.unloading.removeEventListener('abort', this.#onUnload)
    if (this.checkingSince === undefined) this.#desk.active.delete(this)
    if (undelivered?.trim()) records.save({ ...this.#place(), id: this.id, draft: undelivered })
    else if (this.#backedUp) records.remove(this.id)
  }

  #prepare(): void {
    const { runtime, active } = this.#desk
    const plan = this.#makePlan()
    if (plan.state === 'unchecked') return this.#stepAside(plan)
    if (runtime.unloading.aborted) return this.#onUnload()
    this.#plan = plan
    active.add(this)
    runtime.unloading.addEventListener('abort', this.#onUnload)
  }

  #makePlan(): Plan {
    try {
      const chargeTo = chargeOf(this.session)
      if (!answersRequest(this.session, chargeTo.turn)) return unchecked('no-request')
      const { provider, model, reasoningEffort } = this.#request
      const writer = { provider, model, reasoningEffort }
      const commission = { config: this.#config, writer, chargeTo }
      return this.#desk.reviewer.obstacle(commission) ?? { state: 'review', commission }
    } catch (error) {
      return unchecked('error', messageOf(error))
    }
  }

  /** Lets the text through as it is. The first reason stands. */
  #stepAside(why: Unchecked): void {
    if (this.#plan?.state !== 'unchecked') this.#plan = why
    this.#desk.active.delete(this)
    this.#release.abort()
    this.#cancel.abort()
  }

  /** Never rejects. */
  async #review(draft: string): Promise<Outcome> {
    const { records, active } = this.#desk
    const plan = this.#plan ?? unchecked('short')
    if (plan.state === 'unchecked') return plan

    this.checkingSince = Date.now()
    // The log does not have the text yet, so a crash during the review would lose it.
    this.#backedUp = !this.released.aborted
    if (this.#backedUp) records.save({ ...this.#place(), id: this.id, draft })

    const reviewed = await this.#ask(draft, plan.commission).catch((error: unknown) =>
      unchecked('error', messageOf(error)),
    )
    active.delete(this)
    return this.#plan?.state === 'unchecked' ? this.#plan : reviewed
  }

  async #ask(draft: string, commission: Commission): Promise<Outcome> {
    const background = backgroundOf(eventsOf(this.session))
    if (!background) return unchecked('no-request')
    const stop = AbortSignal.any([this.#cancel.signal, this.#request.signal ?? this.#cancel.signal])
    return this.#desk.reviewer.review({ ...background, draft }, commission, stop)
  }

  async #mark(draft: string, outcome: Promise<Outcome>, hasPage: boolean): Promise<void> {
    const { runtime, records } = this.#desk
    const place = this.#place()
    if (this.#config.mode === 'hold' || !hasPage) await outcome
    const id = await nextMessageId(runtime.ctx, this.session)
    if (id === undefined) return

    records.save({ ...place, id, mark: { state: 'pending' } })
    const report = reportOf(await outcome, draft, this.#config.mode)
    records.save({ ...place, id, ...report })
    announce(runtime, report, hasPage)
  }

  #place(): Pick<AnswerRecord, 'sessionId' | 'turn' | 'at'> {
    return { ...chargeOf(this.session), at: Date.now() }
  }
}
