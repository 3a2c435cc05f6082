import { setImmediate } from 'node:timers/promises'
import { eventsOf, flushSession, isSubagent, liveAgent, markOf, onAgentOpened } from '../host/index.ts'
import { queuedMessages, wakeSession, type Agent, type Message, type Session } from '../host/index.ts'
import { messageOf } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import type { Run } from './run.ts'
import type { Runs } from './runs.ts'
import type { Where } from './table.ts'

export interface Mail<R extends Run> {
  /** Puts the results of these runs in the agent's inbox. One that it leaves out stays due. */
  post(agent: Agent, due: R[]): void
  /** The runs that a message delivers, from the `data` of its mark. */
  runIdsOf(data: Record<string, unknown>): unknown
}

/**
 * Delivers results to the Primary, once each. A run stays due until the session's log holds its message, so one that
 * a shutdown swept out of the queue is posted again when the session next opens.
 */
export class Outbox<R extends Run> {
  readonly #runtime: Runtime
  readonly #runs: Runs<R>
  readonly #mail: Mail<R>
  /** Messages that a Turn has taken from the queue, and may not have logged yet. */
  readonly #taken = new WeakMap<Agent, Message[]>()

  constructor(runtime: Runtime, runs: Runs<R>, mail: Mail<R>) {
    this.#runtime = runtime
    this.#runs = runs
    this.#mail = mail
    const { ctx } = runtime
    ctx.on('agent/inbox/claimed', ({ agent, message }) => {
      if (this.#runIdsOf(message).length > 0) this.#taken.set(agent, [...(this.#taken.get(agent) ?? []), message])
    })
    ctx.on('agent/status', ({ agent, status }) => void (status === 'idle' && this.#taken.delete(agent)))
    ctx.on('session/event', (session, event) => {
      if (event.type === 'user/message') this.#confirm(session, this.#runIdsOf(event.data))
    })
    onAgentOpened(ctx, ({ id, session }) => {
      if (isSubagent(session.header) || !eventsOf(session).some(({ type }) => type === 'turn/start')) return
      // Later, once the host has finished opening the session.
      void runtime.track(setImmediate().then(() => this.send(id)))
    })
  }

  /** Posts what is due in a session, and wakes it for that. Never rejects: what cannot be posted stays due. */
  async send(sessionId: string): Promise<void> {
    const { ctx, unloading } = this.#runtime
    if (unloading.aborted || this.#due(sessionId).length === 0) return
    const woken = await wakeSession(ctx, sessionId, unloading)
    try {
      if (!woken.ok) throw new Error(woken.failure.message)
      this.#post(woken.value)
    } catch (error) {
      this.#runtime.warn(`A result did not reach the agent. ${messageOf(error)}`)
    }
  }

  /** Whether a run's result is neither with its session nor on the way there. */
  isUndelivered(run: R): boolean {
    if (run.delivery !== 'due' || run.state === 'running') return false
    const agent = liveAgent(this.#runtime.ctx, run.sessionId)
    return !agent || ![...this.#logged(agent), ...this.#onTheWay(agent)].includes(run.id)
  }

  #due(sessionId: string): R[] {
    return this.#runs.find({ sessionId, delivery: 'due' } as Where<R>).filter(({ state }) => state !== 'running')
  }

  #post(agent: Agent): void {
    const logged = this.#logged(agent)
    // A crash can come between the log's write and ours.
    this.#confirm(agent.session, logged)
    const known = [...logged, ...this.#onTheWay(agent)]
    const unsent = this.#due(agent.id).filter(({ id }) => !known.includes(id))
    if (unsent.length > 0) this.#mail.post(agent, unsent)
  }

  #confirm(session: Session, ids: string[]): void {
    if (ids.length === 0) return
    const confirmed = flushSession(this.#runtime.ctx, session).then(() => {
      for (const run of this.#due(session.id))
        if (ids.includes(run.id)) this.#runs.save(Object.assign(run, { delivery: 'delivered' }))
    })
    this.#runtime.background('Noting a delivery', confirmed)
  }

  #logged({ session }: Agent): string[] {
    return eventsOf(session).flatMap((event) => (event.type === 'user/message' ? this.#runIdsOf(event.data) : []))
  }

  #onTheWay(agent: Agent): string[] {
    return [...queuedMessages(agent), ...(this.#taken.get(agent) ?? [])].flatMap((message) => this.#runIdsOf(message))
  }

  #runIdsOf(message: Message): string[] {
    const mark = markOf(message)
    const ids = mark?.plugin === this.#runtime.name && mark.data ? this.#mail.runIdsOf(mark.data) : undefined
    return ids ? ([ids].flat() as string[]) : []
  }
}
