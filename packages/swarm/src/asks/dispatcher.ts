import { randomBytes } from 'node:crypto'
import { eventsOf, type Agent } from '@dsh-confer/core/host'
import type { PluginParts } from '@dsh-confer/core/plugin'
import { chargeOf, newRun, Outbox, type Runs } from '@dsh-confer/core/runs'
import { clip } from '@dsh-confer/core/text'
import { authorityOf } from '../authority/hold.ts'
import { lineageOf } from '../authority/peer-mark.ts'
import type { SwarmConfig } from '../config.ts'
import { refusal } from '../sessions/refusal.ts'
import type { AskView, Refusal, Via } from '../wire.ts'
import { viewOfAsk, type Ask } from './ask.ts'
import { chainOfWaits } from './cycle.ts'
import { dropStaleQuestions, postAnswers } from './inbox.ts'
import { startAsk } from './start-ask.ts'

/** A question may be passed on this many times. */
const MAX_HOP = 2
const OPEN_ASKS_PER_SESSION = 32
const QUESTION_KEPT = 2000
const DETACHED_MS = 24 * 3_600_000

export interface AskRequest {
  asker: Agent
  askerName: string
  callId: string
  targets: { id: string; name: string }[]
  question: string
  context: string
  via: Via
  mayUseCopy: boolean
  detach: boolean
  waitMs: number
  /** Whether one answer is enough. */
  mode: 'all' | 'any'
  signal: AbortSignal
}

export interface Sent {
  asks: AskView[]
  skipped: ({ target: string } & Refusal)[]
}

type Parts = PluginParts<SwarmConfig> & { runs: Runs<Ask> }

const newId = (prefix: string) => `${prefix}-${randomBytes(6).toString('hex')}`

/** Admits asks, sends them, and decides when their asker has what it asked for. */
export class Dispatcher {
  readonly #parts: Parts
  readonly #outbox: Outbox<Ask>
  /** The asks whose asker has yet to be told the outcome of their batch. */
  readonly #gathering = new Set<Ask>()

  constructor(parts: Parts) {
    const { runtime, settings, runs } = parts
    this.#parts = parts
    this.#outbox = new Outbox(runtime, runs, {
      runIdsOf: ({ kind, askIds }) => kind === 'answer' && askIds,
      post: (asker, due) => {
        // A batch is posted as one message, so its early answers wait for the rest.
        const ready = due.filter(({ id }) => ![...this.#gathering].some((ask) => ask.id === id))
        if (ready.length > 0 && settings.get().deliverBack) postAnswers(runtime, asker, ready)
      },
    })
    dropStaleQuestions(runtime, (askId) => runs.whenEnded(askId) !== undefined)
  }

  /** Nothing is awaited between the checks and the launch, so two sessions cannot both slip into a cycle. */
  async send(request: AskRequest): Promise<Sent | Refusal> {
    const refused = this.#refusalOf(request)
    if (refused) return refused

    const skipped: Sent['skipped'] = []
    const targets = request.targets.filter((target) => {
      const cycle = this.#cycleThrough(request, target.id)
      if (cycle) skipped.push({ target: target.name, ...cycle })
      return !cycle
    })
    if (targets.length === 0) return { asks: [], skipped }

    const { runtime, settings, runs } = this.#parts
    const { asker, question, context, mayUseCopy, detach } = request
    const asks = newAsks({ ...request, targets })
    const how = { signal: detach ? undefined : request.signal, postsBack: () => settings.get().deliverBack }
    const started = asks.map((ask) => startAsk(runtime, runs, { ask, asker, question, context, mayUseCopy, ...how }))
    const gathered = this.#gather(
      asks,
      started.map(({ ended }) => ended),
      request.mode,
    )
    if (detach) void runtime.track(gathered.then(() => this.#outbox.send(asker.id)))
    await (detach ? Promise.all(started.map(({ sent }) => sent)) : gathered)
    return { asks: asks.map(viewOfAsk), skipped }
  }

  /** A copy can be dropped at any time. A session that has taken the question is never cancelled. */
  async withdraw(askId: string, by: 'asker' | 'user'): Promise<boolean> {
    const { runs } = this.#parts
    const ask = runs.get(askId)
    if (!ask || !runs.whenEnded(askId) || (ask.via === 'session' && ask.takenAt !== undefined)) return false
    if (by === 'asker') ask.delivery = undefined
    return (await runs.stop(askId)) === 'stopped'
  }

  /** Ends the asks whose target has become private. A Turn that has begun is left to finish, unheard. */
  async endPrivateAsks(): Promise<void> {
    const { runtime, runs } = this.#parts
    const barred = [...this.#gathering].filter(({ targetSessionId }) => runtime.privacy.isPrivate(targetSessionId))
    await Promise.all(barred.map(({ id }) => runs.stop(id)))
  }

  #refusalOf({ asker, targets, via, detach }: AskRequest): Refusal | undefined {
    const open = this.#parts.runs.find({ sessionId: asker.id, state: 'running' })
    if (open.length + targets.length > OPEN_ASKS_PER_SESSION) {
      return refusal('too-many-asks', `A session may have ${OPEN_ASKS_PER_SESSION} unanswered asks at a time.`)
    }
    if (!detach && this.#awaited().some(({ sessionId }) => sessionId === asker.id)) {
      return refusal('already-waiting', 'This session is already waiting for an answer. Use ask_sessions, or detach.')
    }
    if (lineageOf(eventsOf(asker.session)).hop > MAX_HOP) {
      return refusal('hop-limit', `This question has been passed on ${MAX_HOP} times. Answer with what you have.`)
    }
    const capped = via === 'copy' ? this.#parts.runtime.ledger.refusal(chargeOf(asker.session)) : undefined
    return capped && refusal('token-cap', capped.failure.message)
  }

  #cycleThrough({ asker, askerName, via, detach }: AskRequest, targetId: string): Refusal | undefined {
    if (detach || via === 'copy') return undefined
    const waits = this.#awaited().filter((ask) => ask.state === 'running' && ask.via === 'session')
    const chain = chainOfWaits(waits.map(viewOfAsk), targetId, asker.id)
    if (!chain) return undefined
    const cycle = [askerName, ...chain.map((wait) => wait.askerName), askerName].map((name) => JSON.stringify(name))
    const message = `These sessions would wait on each other for ever: ${cycle.join(' → ')}. Answer first, or use via "copy".`
    return refusal('wait-cycle', message)
  }

  #awaited(): Ask[] {
    return [...this.#gathering].filter(({ detached }) => !detached)
  }

  async #gather(asks: Ask[], endings: Promise<Ask>[], mode: AskRequest['mode']): Promise<void> {
    for (const ask of asks) this.#gathering.add(ask)
    const all = Promise.all(endings)
    const answers = endings.map(async (ended) => ((await ended).state === 'done' ? undefined : all))
    await (mode === 'any' ? Promise.race(answers) : all)
    const needless = asks.filter(({ state }) => state === 'running')
    for (const ask of needless) ask.delivery = undefined
    await Promise.all(needless.map(({ id }) => this.withdraw(id, 'asker')))
    for (const ask of asks) this.#gathering.delete(ask)
  }
}

function newAsks({ asker, askerName, callId, targets, question, via, detach, waitMs }: AskRequest): Ask[] {
  const run = newRun(asker.session, callId)
  const batch = { batchId: newId('batch'), ...lineageOf(eventsOf(asker.session)), askerName, via, detached: detach }
  return targets.map((target) => ({
    ...run,
    ...batch,
    id: newId('ask'),
    targetSessionId: target.id,
    targetName: target.name,
    question: clip(question, QUESTION_KEPT),
    answer: '',
    deadline: run.startedAt + (detach ? DETACHED_MS : waitMs),
    sandboxes: [authorityOf(asker)],
  }))
}
