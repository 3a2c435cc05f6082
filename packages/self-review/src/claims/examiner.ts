import {
  eventsOf,
  hasWebServer,
  isFromHuman,
  isSubagent,
  markOf,
  type Agent,
  type Session,
} from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Runs } from '@dsh-confer/core/runs'
import { hasFacts, readTurn, requestOf, type Facts } from '@dsh-confer/core/turn'
import type { Config } from '../config.ts'
import type { Origin } from '../release/checker.ts'
import { sendBack } from '../send-back.ts'
import type { ReviewRun } from '../store.ts'
import { claimsOf, isFault } from './judge.ts'
import { troublesOf } from './wording.ts'

interface Examination {
  run: ReviewRun
  mode: Config['claims']
  done: Promise<void>
}

/** Holds each answer against what its session did, and acts on the last answer of a Turn. It calls no model. */
export class Examiner {
  readonly #runtime: Runtime
  readonly #runs: Runs<ReviewRun>
  readonly #latest = new WeakMap<Session, Examination>()

  constructor(runtime: Runtime, runs: Runs<ReviewRun>) {
    this.#runtime = runtime
    this.#runs = runs
    runtime.ctx.on('agent/turn-stopping', ({ agent, turn, signal }) =>
      this.#conclude(agent, turn, signal).catch((error: unknown) =>
        runtime.warn(`A claim was not sent back. ${messageOf(error)}`),
      ),
    )
  }

  /**
   * Puts the Turn's facts and the draft's claims on the run. Never rejects. It reads the draft, since correcting a
   * false sentence leaves the work as unfinished as it was.
   */
  async examine(run: ReviewRun, draft: string, { session, config }: Origin): Promise<Facts | undefined> {
    if (config.claims === 'off') return undefined
    const done = this.#read(run, draft, session, config).catch((error: unknown) => {
      run.factsError = messageOf(error)
      this.#runtime.warn(`The answer's claims were not checked. ${run.factsError}`)
    })
    this.#latest.set(session, { run, mode: config.claims, done })
    await done
    return run.facts
  }

  async #read(run: ReviewRun, answer: string, session: Session, { checkCommands }: Config): Promise<void> {
    const request = requestOf(eventsOf(session))?.text ?? ''
    const { facts, entries, complete } = await readTurn(this.#runtime.ctx, session, checkCommands)
    // A subagent may be passing on what its caller ran.
    const claims = await claimsOf({ answer, request, entries, complete: complete && !isSubagent(session.header) })
    if (hasFacts(facts)) run.facts = facts
    if (claims.length > 0) run.claims = claims
  }

  async #conclude(agent: Agent, turn: number, signal: AbortSignal): Promise<void> {
    const { session } = agent
    const latest = this.#latest.get(session)
    this.#latest.delete(session)
    const isHeadless = !hasWebServer(this.#runtime.ctx)
    if (latest?.run.turn !== turn || (latest.mode === 'mark' && !isHeadless)) return
    const { run, mode, done } = latest
    await done
    if (signal.aborted) return

    const sends = mode === 'send-back' && run.claims?.some(isFault) && !hasSentBack(session)
    if (sends) {
      sendBack(agent, run, 'claims')
      this.#runs.save(run)
    }
    const line = troublesOf(run)
      .join(' ')
      .replace(/\p{Cc}+/gu, ' ')
    if (isHeadless && line !== '') this.#runtime.log(sends ? `Sent back: ${line}` : line)
  }
}

/** Since the human last spoke. It is read from the log, so a restart does not start the count again. */
function hasSentBack(session: Session): boolean {
  const last = eventsOf(session).findLast(
    (event) =>
      event.type === 'user/message' && (isFromHuman(event.data) || markOf(event.data)?.data?.about === 'claims'),
  )
  return last?.type === 'user/message' && !isFromHuman(last.data)
}
