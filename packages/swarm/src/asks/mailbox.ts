import { setImmediate } from 'node:timers/promises'
import { eventsOf, injectedMessage, sandboxOf, wakeSession, type Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import { firstLine } from '@dsh-confer/core/text'
import { peerMarkOf, PLUGIN, type PeerMark } from '../authority/peer-mark.ts'
import { allowsMore } from '../authority/sandbox.ts'
import type { Swarm } from '../swarm.ts'
import type { Ask } from './ask.ts'
import { postedAnswers, rowSummary } from './wording.ts'

const ASKS_SEARCHED = 200

interface Traffic {
  isInFlight(askId: string): boolean
  /** A batch is posted as one message, so its early answers wait for the rest. */
  isGathering(batchId: string): boolean
}

type Parts = Pick<Swarm, 'runtime' | 'settings' | 'book'>

/**
 * Posts detached answers back, once each. An answer stays due until a Turn has taken it, so one that a shutdown
 * swept out of the queue is posted when its session next opens.
 */
export class Mailbox {
  readonly #parts: Parts
  readonly #traffic: Traffic

  constructor(parts: Parts, traffic: Traffic) {
    this.#parts = parts
    this.#traffic = traffic
    const { runtime, book } = parts

    runtime.ctx.on('agent/inbox/claimed', ({ message }) => {
      const mark = peerMarkOf(message)
      for (const askId of mark?.kind === 'answer' ? mark.askIds : []) {
        const ask = book.get(askId)
        if (ask) book.save({ ...ask, postBack: 'posted' })
      }
    })
    runtime.ctx.on('agent/created', ({ agent }) => this.#catchUp(agent))
    for (const agent of runtime.ctx.agents.list()) this.#catchUp(agent)
  }

  async post(sessionId: string): Promise<void> {
    const { runtime } = this.#parts
    if (runtime.unloading.aborted || this.#due(sessionId).length === 0) return
    const woken = await wakeSession(runtime.ctx, sessionId, runtime.unloading)
    if (!woken.ok) throw new Error(woken.failure.message)

    const asker = woken.value
    const queued = queuedMarks(asker).flatMap(({ mark }) => mark.askIds)
    const asks = this.#due(sessionId).filter(({ askId }) => !queued.includes(askId))
    if (asks.length === 0) return

    const sandboxes = asks.flatMap((ask) => ask.sandboxes)
    const readOnly = sandboxes.some((sender) => allowsMore(sandboxOf(runtime.ctx, asker.session), sender))
    const hop = Math.max(...asks.map((ask) => ask.hop))
    const senders = asks.map((ask) => ({ name: ask.targetName, line: firstLine(ask.answer || (ask.note ?? '')) }))
    const message = injectedMessage(asker.session.header, {
      plugin: PLUGIN,
      form: 'notice',
      summary: senders.map(({ name, line }) => rowSummary(name, line)).join(' · '),
      text: postedAnswers(asks, readOnly),
      data: { kind: 'answer', askIds: asks.map(({ askId }) => askId), hop, sandboxes, senders } satisfies PeerMark,
    })
    asker.followup(message)
  }

  #due(sessionId: string): Ask[] {
    const { book, settings } = this.#parts
    if (!settings.get().deliverBack) return []
    const asks = book.find('askerId', sessionId, ASKS_SEARCHED)
    return asks.filter(({ postBack, batchId }) => postBack === 'due' && !this.#traffic.isGathering(batchId))
  }

  /** Clears up after a restart or a reload. The host saves a queue, so it can hold questions that nobody awaits. */
  #catchUp(agent: Agent): void {
    const { runtime } = this.#parts
    const hasHistory = eventsOf(agent.session).some((event) => event.type === 'agent/inbox/spliced')
    if (agent.session.header.origin === 'subagent' || !hasHistory) return
    try {
      for (const { id, mark } of queuedMarks(agent)) {
        if (mark.kind === 'question' && !mark.askIds.some(this.#traffic.isInFlight)) agent.inbox.remove(id)
      }
    } catch (error) {
      runtime.warn(`A stale question could not be withdrawn: ${messageOf(error)}`)
    }
    // Later, once the host has finished opening the session.
    runtime.background(
      'Posting an answer back',
      setImmediate().then(() => this.post(agent.id)),
    )
  }
}

function queuedMarks({ inbox }: Agent) {
  return [...inbox.nextStep, ...inbox.nextTurn].flatMap((message) => {
    const mark = peerMarkOf(message)
    return mark ? [{ id: message.id, mark }] : []
  })
}
