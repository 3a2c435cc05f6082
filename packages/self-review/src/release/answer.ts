import { hasWebServer, type FinishReason, type GenerateOptions, type Session } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { newRun, type Ending, type Runs } from '@dsh-confer/core/runs'
import type { Examiner } from '../claims/examiner.ts'
import type { Config } from '../config.ts'
import type { ReviewRun } from '../store.ts'
import type { Unchecked, UncheckedCause } from '../wire.ts'
import type { Checked, CheckedRun, Checker, Origin } from './checker.ts'
import { lengthInLetters, type Draft } from './draft.ts'
import type { HoldPolicy } from './hold.ts'
import { nextMessageId } from './message-id.ts'
import { announce, endingOf } from './report.ts'

export interface AnswerParts {
  runtime: Runtime
  checker: Checker
  examiner: Examiner
  runs: Runs<ReviewRun>
  /** The answers that are being held or checked. */
  active: Set<Answer>
}

type Outcome = Checked | Unchecked

const unchecked = (cause: UncheckedCause, detail?: string): Unchecked => ({ state: 'unchecked', cause, detail })

/** Decides when one response of an agent is released, and marks it. It keeps the settings that it started with. */
export class Answer implements HoldPolicy {
  readonly session: Session
  draftChars = 0
  checkingSince: number | undefined

  readonly #parts: AnswerParts
  readonly #origin: Origin
  readonly #turnSignal: AbortSignal | undefined
  readonly #release = new AbortController()
  readonly #cancel = new AbortController()
  readonly #onUnload = () =>
    this.#stepAside({ ...unchecked('stopped', 'The plugin was unloaded.'), detailZh: '插件已卸载。' })
  /** Made only once the text is long enough, so that most Steps never read the log. */
  #plan: { state: 'check' } | Unchecked | undefined
  #run: ReviewRun | undefined

  constructor(parts: AnswerParts, session: Session, request: GenerateOptions, config: Config) {
    const { provider, model, reasoningEffort, signal } = request
    this.#parts = parts
    this.session = session
    this.#origin = { session, writer: { provider, model, reasoningEffort }, config }
    this.#turnSignal = signal
    if (config.mode !== 'hold') this.#release.abort()
  }

  get released(): AbortSignal {
    return this.#release.signal
  }

  showNow(): void {
    this.#stepAside(unchecked('shown-early'))
  }

  watch(draft: Draft): void {
    if (this.#plan?.state === 'unchecked') return
    const { minChars, maxChars } = this.#origin.config
    this.draftChars = draft.text.length
    if (draft.calledTool) this.#stepAside(unchecked('incomplete'))
    else if (this.draftChars > maxChars) this.#stepAside(unchecked('long'))
    else if (draft.blockCount > 1) this.#stepAside(unchecked('several-blocks'))
    else if (!this.#plan && lengthInLetters(draft.text) >= minChars) this.#prepare()
  }

  async settle({ text, calledTool }: Draft, reason: FinishReason): Promise<string | undefined> {
    if (calledTool || text.trim() === '' || reason.kind === 'error' || reason.kind === 'aborted') return undefined
    if (reason.kind !== 'stop') this.#stepAside(unchecked('incomplete'))

    const { runtime, runs } = this.#parts
    // The log does not have held text yet, so a crash during the check would lose it.
    const isHeld = this.#plan?.state === 'check' && !this.released.aborted
    const run: ReviewRun = { ...newRun(this.session), ...(isHeld && { draft: text, undelivered: true }) }
    // A headless host exits with its Turn, so there every mode has to wait.
    const waits = this.#origin.config.mode === 'hold' || !hasWebServer(runtime.ctx)
    const { promise: outcome, resolve } = Promise.withResolvers<Outcome>()
    this.#run = run
    const work = async (signal: AbortSignal) => {
      const facts = this.#parts.examiner.examine(run, text, this.#origin)
      resolve(this.#check(text, { id: run.id, facts }, signal))
      if (waits) await outcome
      return this.#mark(run, text, outcome).finally(() => facts)
    }
    void runs.start(run, work, this.#turnSignal)

    const settled = waits ? await outcome : undefined
    return settled?.state === 'fix' ? settled.text : undefined
  }

  close(undelivered: string | undefined): void {
    const { runs, runtime, active } = this.#parts
    runtime.unloading.removeEventListener('abort', this.#onUnload)
    if (this.checkingSince === undefined) active.delete(this)
    if (undelivered?.trim()) {
      const run = this.#run ?? { ...newRun(this.session), state: 'stopped' }
      runs.save(Object.assign(run, { draft: undelivered, undelivered: true }))
    } else if (this.#run?.undelivered) {
      runs.save(Object.assign(this.#run, { draft: undefined, undelivered: undefined }))
    }
  }

  #prepare(): void {
    const { runtime, active, checker } = this.#parts
    try {
      const obstacle = checker.obstacle(this.#origin)
      if (obstacle) return this.#stepAside(obstacle)
    } catch (error) {
      return this.#stepAside(unchecked('error', messageOf(error)))
    }
    if (runtime.unloading.aborted) return this.#onUnload()
    this.#plan = { state: 'check' }
    active.add(this)
    runtime.unloading.addEventListener('abort', this.#onUnload)
  }

  /** Lets the text through as it is. The first reason stands. */
  #stepAside(why: Unchecked): void {
    if (this.#plan?.state !== 'unchecked') this.#plan = why
    this.#parts.active.delete(this)
    this.#release.abort()
    this.#cancel.abort()
  }

  /** Never rejects. */
  async #check(draft: string, run: Omit<CheckedRun, 'signal'>, stop: AbortSignal): Promise<Outcome> {
    const plan = this.#plan ?? unchecked('short')
    if (plan.state === 'unchecked') return plan

    this.checkingSince = Date.now()
    const checked = await this.#parts.checker
      .check(draft, this.#origin, { ...run, signal: AbortSignal.any([stop, this.#cancel.signal]) })
      .catch((error: unknown) => unchecked('error', messageOf(error)))
    this.#parts.active.delete(this)
    return this.#plan?.state === 'unchecked' ? this.#plan : checked
  }

  async #mark(run: ReviewRun, draft: string, outcome: Promise<Outcome>): Promise<Ending<ReviewRun>> {
    const { runtime, runs } = this.#parts
    run.messageId = await nextMessageId(runtime.ctx, this.session)
    if (run.messageId === undefined) return outcome.then(() => ({ state: 'stopped' }))
    if (this.#parts.active.has(this)) runs.save(run)

    const ending = endingOf(await outcome, draft, this.#origin.config.mode)
    announce(runtime, ending)
    return ending
  }
}
