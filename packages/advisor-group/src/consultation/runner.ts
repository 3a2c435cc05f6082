import type { Agent } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Router } from '@dsh-confer/providers'
import type { Config } from '../config/config.ts'
import { conduct } from '../discussion/conduct.ts'
import { keptOnResume, settled } from '../discussion/next-move.ts'
import { HEARTBEAT_MS, type Archive } from '../store/archive.ts'
import type { Sitting } from '../wire.ts'
import { postSynthesis } from './hand-over.ts'
import { refreshSeats } from './seats.ts'

export interface Start {
  agent: Agent
  /** `result` leaves the handing over to the tool call that waits. `message` posts the synthesis to the Primary. */
  handOver: 'result' | 'message'
  signal?: AbortSignal
}

type Parts = PluginParts<Config> & { archive: Archive; router: Router }

/** The sittings that run in this process: at most one for each consultation, across processes too. */
export class Runner {
  readonly #parts: Parts
  readonly #running = new Map<string, { sitting: Sitting; stop(): void; ended: Promise<Sitting> }>()

  constructor(parts: Parts) {
    this.#parts = parts
  }

  /** Starts or resumes a sitting, and never rejects. Gives nothing if its consultation is already running. */
  start(saved: Sitting, start: Start): Promise<Sitting> | undefined {
    const { consultationId } = saved
    const sitting: Sitting = {
      ...saved,
      status: 'running',
      problem: undefined,
      seats: refreshSeats(this.#parts.settings.get(), saved.seats),
      messages: keptOnResume(saved.messages),
    }
    if (this.#running.has(consultationId) || !this.#parts.archive.claim(sitting)) return undefined

    const controller = new AbortController()
    const stop = () => controller.abort(new Error('The consultation was stopped.'))
    const { runtime } = this.#parts
    const signal = AbortSignal.any([controller.signal, runtime.unloading, ...(start.signal ? [start.signal] : [])])
    const ended = runtime.track(this.#run(sitting, { ...start, signal }, stop))
    this.#running.set(consultationId, { sitting, stop, ended })
    return ended
  }

  /** Resolves once the sitting is saved as stopped. False if it does not run here. */
  async stop(consultationId: string): Promise<boolean> {
    const running = this.#running.get(consultationId)
    running?.stop()
    await running?.ended
    return running !== undefined
  }

  /** What this process is running for a tool call or a command. */
  runningFor(callId: string): { stop(): void; ended: Promise<Sitting> } | undefined {
    return [...this.#running.values()].find(({ sitting }) => sitting.calls.some(({ id }) => id === callId))
  }

  async #run(sitting: Sitting, { agent, handOver, signal }: Required<Start>, stop: () => void): Promise<Sitting> {
    const { runtime, settings, archive, router } = this.#parts
    const checkpoint = () => {
      if (!archive.save(sitting)) stop()
    }
    const heartbeat = setInterval(checkpoint, HEARTBEAT_MS)
    try {
      const earlier = archive.sittingsOf(sitting.consultationId).filter(({ id }) => id !== sitting.id)
      const config = settings.get()
      const ending = await conduct({ sitting, earlier, runtime, router, agent, config, signal, checkpoint })
      if (ending.status === 'done' && handOver === 'result') sitting.handedOver = 'result'
      else if (ending.status === 'done') await this.#post(sitting)
      Object.assign(sitting, ending)
    } catch (error) {
      stop()
      Object.assign(sitting, { status: 'failed', problem: { cause: 'error', message: messageOf(error) } })
    }
    clearInterval(heartbeat)
    sitting.messages = sitting.messages.map(settled)
    archive.save(sitting)
    this.#running.delete(sitting.consultationId)
    return sitting
  }

  /** If this fails the sitting ends as failed, and Resume then only posts again. */
  async #post(sitting: Sitting): Promise<void> {
    await postSynthesis(this.#parts.runtime, sitting)
    sitting.handedOver = 'message'
  }
}
