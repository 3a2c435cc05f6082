import { randomUUID } from 'node:crypto'
import type { CommandResult } from '@deepseek-ai/dsh-commands'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { type Dialect, DSH_0_1, DSH_0_2, type Post } from './rpc-dialects.ts'
import { readTurn, type Turn } from './turn.ts'
import { until } from './until.ts'

export interface SessionSpec {
  /** Registered as a workspace if it is not one yet. */
  cwd?: string
  /** Such as `standard`, `minimal` or `code`. */
  preset?: string
  title?: string
}

export interface SessionSummary {
  sessionId: string
  running: boolean
  blank: boolean
  parentSessionId?: string
  origin?: 'subagent'
  cwd?: string
}

type RpcResult<T> = { ok: true; value: T } | { ok: false; error: { code: string; message: string } }

/** The events of the Turn that took the prompt sent as `rpcId`, as far as they go. */
function eventsOfPrompt(events: SessionEvent[], rpcId: string): SessionEvent[] | undefined {
  const prompt = events.findIndex(
    (event) => event.type === 'user/message' && 'rpcId' in event.data.source && event.data.source.rpcId === rpcId,
  )
  if (prompt === -1) return undefined
  const start = events.findLastIndex((event, index) => index < prompt && event.type === 'turn/start')
  const next = events.findIndex((event, index) => index > prompt && event.type === 'turn/start')
  return events.slice(start, next === -1 ? undefined : next)
}

/** The API that DSH Web's own client uses, the same for both host lines. */
export class Rpc {
  /** The login, for a `Cookie` header. Empty on a host that has none. */
  readonly cookie: string
  readonly #origin: string
  readonly #defaultCwd: string
  readonly #dialect: Dialect

  private constructor(origin: string, defaultCwd: string, cookie: string) {
    this.cookie = cookie
    this.#origin = origin
    this.#defaultCwd = defaultCwd
    this.#dialect = cookie ? DSH_0_2 : DSH_0_1
  }

  /** Logs in, if the address that the host printed has a token. */
  static async connect(url: string, defaultCwd: string): Promise<Rpc> {
    const { origin, searchParams } = new URL(url)
    if (!searchParams.has('token')) return new Rpc(origin, defaultCwd, '')
    const response = await fetch(url, { redirect: 'manual' })
    const cookie = response.headers.get('set-cookie')?.split(';')[0]
    if (!cookie) throw new Error(`The host refused its own login address with HTTP ${response.status}`)
    return new Rpc(origin, defaultCwd, cookie)
  }

  /** Any method, spelled as on DSH 0.2: `session/cancel`. Throws what the host refuses. */
  call<T = unknown>(method: string, request: object = {}): Promise<T> {
    return this.#dialect.call(this.#post, method, request)
  }

  readonly #post: Post = async <T>(method: string, payload: object, rpcId: string = randomUUID()) => {
    const response = await fetch(`${this.#origin}/api/${method}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', cookie: this.cookie },
      body: JSON.stringify({ type: 'client-request', rpcId, method, payload }),
    })
    if (!response.ok) throw new Error(`${method} failed with HTTP ${response.status}: ${await response.text()}`)
    const { result } = (await response.json()) as { result: RpcResult<T> }
    if (!result.ok) throw new Error(`${method} failed with ${result.error.code}: ${result.error.message}`)
    return result.value
  }

  async createWorkspace(path = this.#defaultCwd): Promise<string> {
    const { workspace } = await this.call<{ workspace: { workspaceId: string } }>('workspace/create', { path })
    return workspace.workspaceId
  }

  async createSession({ cwd, preset, title }: SessionSpec = {}): Promise<string> {
    const workspaceId = await this.createWorkspace(cwd)
    const { sessionId } = await this.call<{ sessionId: string }>('session/create', { workspaceId, agentPreset: preset })
    if (title) await this.call('session/rename', { sessionId, title })
    return sessionId
  }

  async sessions(): Promise<SessionSummary[]> {
    return (await this.call<{ items: SessionSummary[] }>('session/list')).items
  }

  /** A child agent's log also needs its parent's id. */
  history(sessionId: string, parentSessionId?: string): Promise<SessionEvent[]> {
    return this.#dialect.history(this.#post, sessionId, parentSessionId)
  }

  /** Queues a prompt without waiting. Give the result to `waitForTurn`. */
  async send(sessionId: string, text: string): Promise<string> {
    const promptId = randomUUID()
    await this.#dialect.prompt(this.#post, promptId, { sessionId, mode: 'queue', content: [{ type: 'text', text }] })
    return promptId
  }

  /** Stop can lose `turn/end`, so an idle session also counts as the end. */
  waitForTurn(sessionId: string, promptId: string, timeoutMs?: number): Promise<Turn> {
    const endedTurn = async () => {
      const eventsSoFar = async () => eventsOfPrompt(await this.history(sessionId), promptId)
      const events = await eventsSoFar()
      if (!events) return undefined
      const turn = readTurn(events)
      if (turn.end) return turn
      return (await this.#isRunning(sessionId)) ? undefined : readTurn((await eventsSoFar()) ?? events)
    }
    return until('the Turn to end', endedTurn, timeoutMs)
  }

  async prompt(sessionId: string, text: string, timeoutMs?: number): Promise<Turn> {
    return this.waitForTurn(sessionId, await this.send(sessionId, text), timeoutMs)
  }

  /** Does what the Stop button does, and waits until the session is idle. */
  async cancel(sessionId: string): Promise<void> {
    await this.call('session/cancel', { sessionId })
    await until('the session to stop', async () => !(await this.#isRunning(sessionId)))
  }

  /** Runs a line such as `/review on`. */
  async command(sessionId: string, line: string): Promise<CommandResult> {
    const args = { agentId: sessionId, line, ...this.#dialect.commandArguments }
    const execution = await this.call<{ result: CommandResult } | undefined>('commands/execute', args)
    if (!execution) throw new Error(`No command matches ${line}`)
    return execution.result
  }

  /** The host also makes this the default for new sessions. */
  async selectModel(sessionId: string, route: { provider: string; model: string; reasoningEffort?: string }) {
    await this.call('session/selectModel', { sessionId, ...route })
  }

  async settings(namespace: string): Promise<unknown> {
    const { namespaces } = await this.call<{ namespaces: { ns: string; value: unknown }[] }>('settings/describe')
    return namespaces.find(({ ns }) => ns === namespace)?.value
  }

  async updateSettings(namespace: string, patch: object): Promise<void> {
    await this.call('settings/update', { ns: namespace, patch })
  }

  /** Forgets what was saved, and saves `section` in its place. */
  async resetSettings(namespace: string, section: object = {}): Promise<void> {
    await this.call('settings/replace', { ns: namespace, section })
  }

  async #isRunning(sessionId: string): Promise<boolean> {
    return (await this.sessions()).some((session) => session.sessionId === sessionId && session.running)
  }
}
