import { randomUUID } from 'node:crypto'
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { Context } from '@deepseek-ai/cordis'
import Agents, { type Agent } from '@deepseek-ai/dsh-agent'
import AgentLoop from '@deepseek-ai/dsh-agent-loop'
import Commands, { type CommandResult } from '@deepseek-ai/dsh-commands'
import Credentials from '@deepseek-ai/dsh-credentials-local'
import WebServer from '@deepseek-ai/dsh-host-webserver'
import Llm, { createUserMessage } from '@deepseek-ai/dsh-llm'
import Sessions, { SessionId } from '@deepseek-ai/dsh-session'
import Settings from '@deepseek-ai/dsh-settings-file'
import Subagents from '@deepseek-ai/dsh-subagent'
import * as fork from '@deepseek-ai/dsh-subagent-fork-in-process'
import * as spawn from '@deepseek-ai/dsh-subagent-spawn-in-process'
import SystemPrompt from '@deepseek-ai/dsh-system-prompt'
import Tools, { defineTool, type ParameterSchemaSpec, type ToolExecution } from '@deepseek-ai/dsh-tools'
import { readTurn, removeDir, tempDir, type Turn } from '@dsh-confer/launcher'
import { type Script, ScriptedModel } from '@dsh-confer/launcher/model'
import { type Catalog, ScriptedAdapter } from './adapter.ts'
import { type PluginRoutes, pluginRoutes } from './plugin-routes.ts'

export interface ServicesOptions {
  script?: Script
  /** Replaces the default catalog. An agent runs on the first model unless it names another. */
  models?: Catalog
  /** A home to reuse. It is yours to remove; without one, a temporary home lives until `dispose`. */
  home?: string
  /** Adds `webServer`, on a free loopback port. */
  web?: boolean
  /** Adds session logs on disk, and `sessionQuery`. */
  persistence?: boolean
}

export interface AgentSpec {
  id?: string
  cwd?: string
  provider?: string
  model?: string
}

type FakeTool = (args: Record<string, unknown>, execution: ToolExecution) => string | Promise<string>

const DEFAULT_MODELS: Catalog = {
  scripted: [{ id: 'main', efforts: ['off', 'low', 'high', 'max'] }, { id: 'plain' }, { id: 'vision', images: true }],
  second: [{ id: 'other', efforts: ['low', 'high'] }],
}

async function mountServices(ctx: Context, home: string, options: ServicesOptions): Promise<void> {
  ctx.provide('dshHomePath', (...segments: string[]) => join(home, ...segments))
  await ctx.plugin(Settings, { dshHome: home, watch: false })
  await ctx.plugin(Credentials, { dshHome: home, watch: false })
  await ctx.plugin(Llm)
  await ctx.plugin(Sessions)
  if (options.persistence) {
    const { default: Persistence } = await import('@deepseek-ai/dsh-session-persistence-jsonl')
    const { default: Query } = await import('@deepseek-ai/dsh-session-query-sqlite')
    await ctx.plugin(Persistence, { root: join(home, 'sessions') })
    // As in the shipped profiles, full-text search is off.
    await ctx.plugin(Query, { path: ':memory:', openAt: 'never' })
  }
  await ctx.plugin(SystemPrompt, {})
  await ctx.plugin(Tools, {})
  await ctx.plugin(Agents)
  await ctx.plugin(Commands)
  await ctx.plugin(Subagents)
  await ctx.plugin(AgentLoop, { agents: [] })
  await ctx.plugin(spawn, { providerName: 'spawn' })
  await ctx.plugin(fork, { providerName: 'fork' })
  if (options.web) await ctx.plugin(WebServer, { host: '127.0.0.1', port: 0 })
}

/** Real host services in this process, on a scripted model. Mount a plugin with `await services.ctx.plugin(…)`. */
export class Services {
  readonly ctx: Context
  readonly model: ScriptedModel
  readonly home: string
  /** The default working directory of agents. */
  readonly workspace: string
  readonly #options: ServicesOptions
  #ownsHome: boolean

  private constructor(options: ServicesOptions, model: ScriptedModel) {
    this.ctx = new Context()
    this.model = model
    this.home = options.home ?? tempDir()
    this.workspace = join(this.home, 'workspace')
    this.#options = options
    this.#ownsHome = options.home === undefined
  }

  static async start(options: ServicesOptions, model = new ScriptedModel(options.script)): Promise<Services> {
    const services = new Services(options, model)
    const catalog = options.models ?? DEFAULT_MODELS
    mkdirSync(services.workspace, { recursive: true })
    await mountServices(services.ctx, services.home, options)
    services.ctx.llm.registerAdapter(Object.keys(catalog), new ScriptedAdapter(model, catalog))
    return services
  }

  /** The web server's origin. */
  get url(): string {
    if (!this.#options.web) throw new Error('There is no web server: pass `web: true` to startServices')
    return `http://127.0.0.1:${this.ctx.webServer.port}`
  }

  routes(base: string): PluginRoutes {
    return pluginRoutes(this.url, base)
  }

  async createAgent(spec: AgentSpec = {}): Promise<Agent> {
    const { agent } = await this.ctx.agents.create({
      sessionId: SessionId(spec.id ?? `session-${randomUUID()}`),
      meta: { cwd: spec.cwd ?? this.workspace },
      agentOptions: this.#route(spec),
    })
    await agent.whenIdle()
    return agent
  }

  /** Wakes a session from its log. Needs `persistence`. */
  async resumeAgent(id: string, spec: Pick<AgentSpec, 'provider' | 'model'> = {}): Promise<Agent> {
    const { agent } = await this.ctx.agents.resume({ resumeSessionId: SessionId(id), agentOptions: this.#route(spec) })
    await agent.whenIdle()
    return agent
  }

  /** Sends a human message and waits until the agent is idle again. */
  async prompt(agent: Agent, text: string): Promise<Turn> {
    const before = agent.session.events.length
    agent.followup(createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'user' } }))
    await agent.whenIdle()
    if (this.#options.persistence) await this.ctx.sessions.flush(agent.session)
    return readTurn(agent.session.events.slice(before))
  }

  /** Does what the Stop button does. */
  async stop(agent: Agent): Promise<void> {
    agent.cancel({ kind: 'user' })
    await agent.whenIdle()
  }

  /** Runs a line such as `/review on`. */
  async command(agent: Agent, line: string, signal = new AbortController().signal): Promise<CommandResult> {
    const execution = await this.ctx.commands.execute(agent, line, [], signal)
    if (!execution) throw new Error(`No command matches ${line}`)
    return execution.result
  }

  /** Registers a tool that takes any arguments and returns text. Returns the arguments of its calls, as they come. */
  fakeTool(name: string, result: string | FakeTool, parameters: ParameterSchemaSpec = {}): Record<string, unknown>[] {
    const calls: Record<string, unknown>[] = []
    const tool = defineTool({
      name,
      description: `The ${name} tool.`,
      parameters,
      output: { schema: { type: 'string' }, render: (_args, text) => [{ type: 'text', text }] },
      async execute(args, execution) {
        calls.push(args)
        return typeof result === 'string' ? result : result(args, execution)
      },
    })
    this.ctx.tools.register(tool)
    return calls
  }

  /** Disposes these services and starts new ones on the same home and model. Plugins and tools need mounting again. */
  async restart(): Promise<Services> {
    await this.ctx.fiber.dispose()
    const next = await Services.start({ ...this.#options, home: this.home }, this.model)
    next.#ownsHome = this.#ownsHome
    this.#ownsHome = false
    return next
  }

  async dispose(): Promise<void> {
    await this.ctx.fiber.dispose()
    if (this.#ownsHome) removeDir(this.home)
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose()
  }

  #route(spec: AgentSpec) {
    const catalog = this.#options.models ?? DEFAULT_MODELS
    const provider = spec.provider ?? Object.keys(catalog)[0] ?? ''
    return { provider, model: spec.model ?? catalog[provider]?.[0]?.id }
  }
}

export function startServices(options: ServicesOptions = {}): Promise<Services> {
  return Services.start(options)
}
