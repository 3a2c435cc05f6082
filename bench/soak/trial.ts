import { setTimeout as sleep } from 'node:timers/promises'
import { Host, until } from '@dsh-confer/testkit/host'
import { pick, type Random, seededRandom } from '../random.ts'
import { advisorRow, PLUGINS } from '../suite.ts'
import { faultyScript, promptOf, TURN_KINDS, type TurnKind } from './script.ts'

const SIDE_CALL_MS = 4000
const STOP_SHARE = 0.08
const TURN_LIMIT_MS = 180_000

const OUR_ROWS = [
  { id: 'self-review', config: { timeoutMs: SIDE_CALL_MS } },
  { id: 'tool-deliberation', config: { branchTimeoutMs: SIDE_CALL_MS, autoReview: { timeoutMs: SIDE_CALL_MS } } },
  advisorRow({ maxRounds: 1, advisorTimeoutMs: SIDE_CALL_MS, driverTimeoutMs: SIDE_CALL_MS }),
  { id: 'swarm', config: { defaultWaitMs: 2 * SIDE_CALL_MS } },
]
const PROBE_ROW = { insert: [{ id: 'soak-probe', name: new URL('probe.ts', import.meta.url).href }] }

export interface Task {
  id: number
  kind: TurnKind
  sessionId: string
  /** Why it may have no answer. */
  excuse?: 'stopped' | 'killed'
}

/** A real host with all four plugins, its sessions, and the tasks that they were given. */
export class Trial {
  readonly host: Host
  readonly random: Random
  readonly tasks: Task[] = []
  readonly counts = new Map<string, number>()
  readonly problems: string[] = []
  sessions: string[] = []
  readonly #seed: number
  readonly #inFlight = new Set<Task>()
  #killed = false

  constructor(seed: number) {
    this.#seed = seed
    this.random = seededRandom(seed)
    const script = faultyScript(seededRandom(seed + 1), (fault) => this.count(fault))
    this.host = new Host({ plugins: PLUGINS, patch: [PROBE_ROW], script })
  }

  count(event: string): void {
    this.counts.set(event, (this.counts.get(event) ?? 0) + 1)
  }

  async probe<T>(action: string): Promise<T> {
    const response = await fetch(`${this.host.url}/probe/${action}`, { signal: AbortSignal.timeout(TURN_LIMIT_MS) })
    if (!response.ok) throw new Error(`The probe could not do "${action}".\n${this.host.output.slice(-2000)}`)
    return (await response.json()) as T
  }

  async start(sessions: number): Promise<void> {
    await this.host.start()
    await this.restoreSettings()
    while (this.sessions.length < sessions) this.sessions.push(await this.host.rpc.createSession())
  }

  /** Through settings, because DSH 0.2 saves no change to a row that a `--patch` file sets. */
  async restoreSettings(): Promise<void> {
    for (const { id, config } of OUR_ROWS) await this.host.rpc.resetSettings(id, config)
  }

  /** Keeps every session busy until this many tasks have begun, then waits for them or, with `kill`, does not. */
  async runTasks(count: number, ending: 'finish' | 'kill' = 'finish'): Promise<void> {
    const last = this.tasks.length + count
    const allBegun = Promise.withResolvers<void>()
    this.#killed = false
    const workers = this.sessions.map(async (sessionId) => {
      while (this.tasks.length < last) await this.#runTask(sessionId)
      allBegun.resolve()
    })
    if (ending === 'kill') {
      await Promise.race([allBegun.promise, ...workers])
      this.#killed = true
      for (const task of this.#inFlight) task.excuse = 'killed'
      await this.host.kill()
      this.count('kill -9')
    }
    await Promise.all(workers)
  }

  /** Waits until no session runs and no model call is open, twice, since one Turn can start another. */
  async quiet(): Promise<void> {
    const isQuiet = async () =>
      this.host.model.requests.every(({ done }) => done) && (await this.probe<string[]>('running')).length === 0
    await until(
      'every session and call to end',
      async () => (await isQuiet()) && sleep(1000).then(isQuiet),
      TURN_LIMIT_MS,
    )
  }

  async #runTask(sessionId: string): Promise<void> {
    const { rpc, model } = this.host
    const id = this.tasks.length
    // Seeded by the task, so that it is the same however the sessions interleave.
    const random = seededRandom(this.#seed * 1_000_003 + id)
    const task: Task = { id, sessionId, kind: pick(random, TURN_KINDS) }
    this.tasks.push(task)
    this.#inFlight.add(task)
    model.requests = model.requests.filter(({ done }) => !done)
    try {
      const promptId = await rpc.send(sessionId, promptOf(id, task.kind, pick(random, this.sessions)))
      if (random() < STOP_SHARE) {
        await sleep(1500 * random())
        task.excuse ??= 'stopped'
        await rpc.call('session/cancel', { sessionId })
        this.count('Stop')
      }
      await this.#untilEnded(task, promptId)
    } catch (error) {
      if (!this.#killed) this.problems.push(`Task ${id} (${task.kind}): ${(error as Error).message}`)
    } finally {
      this.#inFlight.delete(task)
    }
  }

  async #untilEnded({ sessionId, excuse }: Task, promptId: string): Promise<void> {
    const isIdle = async () => {
      await sleep(250)
      return !(await this.probe<string[]>('running')).includes(sessionId)
    }
    await until('the session to go idle', isIdle, TURN_LIMIT_MS)
    // Stop may have come before the prompt was taken.
    if (!excuse) await this.host.rpc.waitForTurn(sessionId, promptId, TURN_LIMIT_MS)
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.host.dispose()
  }
}
