import { randomBytes } from 'node:crypto'
import { eventsOf, type Agent } from '@dsh-confer/core/host'
import { chargeOf } from '@dsh-confer/core/runs'
import { clip } from '@dsh-confer/core/text'
import { authorityOf } from '../authority/hold.ts'
import { lineageOf } from '../authority/peer-mark.ts'
import { refusal } from '../refusal.ts'
import type { Swarm } from '../swarm.ts'
import type { Refusal, Via } from '../wire.ts'
import type { Ask } from './ask.ts'
import { chainOfWaits } from './cycle.ts'
import { Flight } from './flight.ts'
import { Mailbox } from './mailbox.ts'

/** A question may be passed on this many times. */
const MAX_HOP = 2
const OPEN_ASKS_PER_SESSION = 32
const QUESTION_KEPT = 2000
const DETACHED_MS = 24 * 3_600_000

export interface Order {
  asker: Agent
  askerName: string
  callId: string
  targets: { id: string; name: string }[]
  question: string
  context: string
  via: Via
  detach: boolean
  waitMs: number
  /** Whether one answer is enough. */
  mode: 'all' | 'any'
  signal: AbortSignal
}

export interface Receipt {
  asks: Ask[]
  skipped: ({ target: string } & Refusal)[]
}

interface Batch {
  order: Order
  flights: Flight[]
}

type Parts = Pick<Swarm, 'runtime' | 'settings' | 'book'>

const newId = (prefix: string) => `${prefix}-${randomBytes(6).toString('hex')}`

/** Admits asks, sends them, and decides when their asker has what it asked for. */
export class Desk {
  readonly #parts: Parts
  readonly #mailbox: Mailbox
  readonly #flights = new Map<string, Flight>()
  /** The batches whose asker has yet to be told the outcome. */
  readonly #batches = new Map<string, Batch>()

  constructor(parts: Parts) {
    this.#parts = parts
    this.#mailbox = new Mailbox(parts, {
      isInFlight: (askId) => this.#flights.has(askId),
      isGathering: (batchId) => this.#batches.has(batchId),
    })
  }

  /** Nothing is awaited between the checks and the launch, so two sessions cannot both slip into a cycle. */
  async send(order: Order): Promise<Receipt | Refusal> {
    const refused = this.#refusalOf(order)
    if (refused) return refused

    const skipped: Receipt['skipped'] = []
    const targets = order.targets.filter((target) => {
      const cycle = this.#cycleThrough(order, target.id)
      if (cycle) skipped.push({ target: target.name, ...cycle })
      return !cycle
    })
    if (targets.length === 0) return { asks: [], skipped }

    const batchId = newId('batch')
    const flights = targets.map((target) => this.#launch(order, batchId, target))
    this.#batches.set(batchId, { order, flights })
    const gathered = this.#gather(batchId, order, flights)
    if (order.detach) {
      const posted = gathered.then(() => this.#mailbox.post(order.asker.id))
      this.#parts.runtime.background('Posting an answer back', posted)
    }
    await (order.detach ? Promise.all(flights.map(({ delivered }) => delivered)) : gathered)
    return { asks: flights.map(({ ask }) => ask), skipped }
  }

  /** Resolves to false if it is too late. */
  async withdraw(askId: string): Promise<boolean> {
    const flight = this.#flights.get(askId)
    if (!flight?.withdraw()) return false
    await flight.settled
    return true
  }

  #refusalOf({ asker, targets, via, detach }: Order): Refusal | undefined {
    const open = [...this.#flights.values()].filter(({ ask }) => ask.askerId === asker.id)
    if (open.length + targets.length > OPEN_ASKS_PER_SESSION) {
      return refusal('too-many-asks', `A session may have ${OPEN_ASKS_PER_SESSION} unanswered asks at a time.`)
    }
    if (!detach && this.#waited().some(({ order }) => order.asker.id === asker.id)) {
      return refusal('already-waiting', 'This session is already waiting for an answer. Use ask_sessions, or detach.')
    }
    if (lineageOf(eventsOf(asker.session)).hop > MAX_HOP) {
      return refusal('hop-limit', `This question has been passed on ${MAX_HOP} times. Answer with what you have.`)
    }
    const capped = via === 'copy' ? this.#parts.runtime.ledger.refusal(chargeOf(asker.session)) : undefined
    return capped && refusal('token-cap', capped.failure.message)
  }

  #cycleThrough({ asker, askerName, via, detach }: Order, targetId: string): Refusal | undefined {
    if (detach || via === 'copy') return undefined
    const asks = this.#waited().flatMap(({ flights }) => flights.map(({ ask }) => ask))
    const waits = asks.filter((ask) => ask.state === 'waiting' && ask.via === 'session')
    const chain = chainOfWaits(waits, targetId, asker.id)
    if (!chain) return undefined
    const cycle = [askerName, ...chain.map((wait) => wait.askerName), askerName].map((name) => JSON.stringify(name))
    const message = `These sessions would wait on each other for ever: ${cycle.join(' → ')}. Answer first, or use via "copy".`
    return refusal('wait-cycle', message)
  }

  #waited(): Batch[] {
    return [...this.#batches.values()].filter(({ order }) => !order.detach)
  }

  #launch(order: Order, batchId: string, target: Order['targets'][number]): Flight {
    const { asker, askerName, callId, context, question, via, detach } = order
    const createdAt = Date.now()
    const ask: Ask = {
      askId: newId('ask'),
      batchId,
      callId,
      ...lineageOf(eventsOf(asker.session)),
      askerId: asker.id,
      askerName,
      targetSessionId: target.id,
      targetName: target.name,
      question: clip(question, QUESTION_KEPT),
      via,
      detached: detach,
      state: 'waiting',
      answer: '',
      createdAt,
      deadline: createdAt + (detach ? DETACHED_MS : order.waitMs),
      pid: process.pid,
      sandboxes: [authorityOf(asker)],
    }
    // A failure to deliver is in the tool's result, and whoever interrupts an ask knows of it.
    const postsBack = ({ state, deliveredAt }: Ask) =>
      detach &&
      this.#parts.settings.get().deliverBack &&
      this.#batches.has(batchId) &&
      deliveredAt !== undefined &&
      state !== 'interrupted'
    const signal = detach ? undefined : order.signal
    const flight = new Flight(this.#parts, { ask, asker, question, context, signal, postsBack })
    this.#flights.set(ask.askId, flight)
    const forget = () => this.#flights.delete(ask.askId)
    flight.settled.then(forget, forget)
    return flight
  }

  async #gather(batchId: string, { mode }: Order, flights: Flight[]): Promise<void> {
    const all = Promise.all(flights.map(({ settled }) => settled))
    const answers = flights.map(async ({ settled }) => ((await settled).state === 'done' ? undefined : all))
    try {
      await (mode === 'any' ? Promise.race(answers) : all)
      await Promise.all(flights.map(({ ask }) => this.withdraw(ask.askId)))
    } finally {
      this.#batches.delete(batchId)
    }
  }
}
