import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import Files from '@deepseek-ai/dsh-fs-local'
import { startServices, until } from '@dsh-confer/testkit'
import { onTestFinished } from 'vitest'
import { DRIVER_SYSTEM } from '../src/discussion/prompts.ts'
import * as plugin from '../src/index.ts'

export const QUESTION = 'Is warfarin safe with ibuprofen?'
export const PRIMARY_ANSWER = 'Here is my answer.'

export function advisor(name, fields = {}) {
  return { id: name.toLowerCase(), name, provider: 'second', model: 'other', systemPrompt: `Be ${name}.`, ...fields }
}

export const call = (name, args = {}) => ({ toolCalls: [{ name, arguments: args }] })

/** An advisor's name, `deepen`, `synthesis` or `primary`. */
export function speakerOf({ system, userText }) {
  if (system === DRIVER_SYSTEM) return userText.includes('one follow-up question') ? 'deepen' : 'synthesis'
  return /^Be (\w+)\.$/.exec(system)?.[1] ?? 'primary'
}

/** One round with one advisor. */
export function solo(fields = {}, discussion = {}) {
  return { advisors: [advisor('Ann', fields)], discussion: { maxRounds: 1, ...discussion } }
}

/** The plugin on real host services. Unless `config` differs, its advisors are Ann, Bob and Cy, and it has no memory. */
export async function startGroup(config = {}, options = {}) {
  const group = new Group({ advisors: ['Ann', 'Bob', 'Cy'].map((name) => advisor(name)), remember: false, ...config })
  await group.mount(await startServices({ web: true, ...options }))
  onTestFinished(() => group.services.dispose())
  group.agent = await group.services.createAgent()
  group.script()
  return group
}

class Group {
  #config
  #nextCall
  #prompts = 0

  constructor(config) {
    this.#config = config
  }

  async mount(services) {
    this.services = services
    this.model = services.model
    await services.ctx.plugin(Files, {})
    this.fiber = await services.ctx.plugin(plugin, this.#config)
    this.routes = services.routes('advisor-group')
  }

  /** Needs `persistence` to keep the same session. */
  async restart() {
    const { id } = this.agent
    const hasLog = this.services.ctx.get('sessionQuery') !== undefined
    await this.mount(await this.services.restart())
    this.agent = await (hasLog ? this.services.resumeAgent(id) : this.services.createAgent())
  }

  /** Replies by speaker: one for every call, a list to give in turn, or a function. The rest say who they are. */
  script(replies = {}) {
    const counts = {}
    this.model.use((request) => {
      const speaker = speakerOf(request)
      const nth = (counts[speaker] = (counts[speaker] ?? 0) + 1)
      const given = replies[speaker]
      if (typeof given === 'function') return given(request)
      const reply = Array.isArray(given) ? given[nth - 1] : given
      if (reply !== undefined || speaker !== 'primary') return reply ?? `${speaker} says ${nth}.`
      const next = this.#nextCall
      this.#nextCall = undefined
      return next ?? PRIMARY_ANSWER
    })
  }

  /** A Turn in which the Primary calls one tool. Gives that tool's result. */
  async useTool(name, args, typed = `Message ${++this.#prompts}`) {
    this.#nextCall = call(name, args)
    const turn = await this.services.prompt(this.agent, typed)
    const [result] = turn.toolResults
    return { ...result, id: result?.meta?.sessionId, reason: result?.meta?.reason, turn }
  }

  ask(args = { question: QUESTION }, typed = undefined) {
    return this.useTool('ask_advisors', args, typed)
  }

  /** Runs a command, and gives its result once the advisors and the Primary have come to rest. */
  async command(line) {
    const result = await this.services.command(this.agent, line)
    await this.settle()
    return result
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.services.workspace, path)), { recursive: true })
      writeFileSync(join(this.services.workspace, path), text)
    }
  }

  async newSession(spec) {
    this.agent = await this.services.createAgent(spec)
    this.script()
  }

  /** Who was called, in order, apart from the Primary. */
  get speakers() {
    return this.model.requests.map(speakerOf).filter((speaker) => speaker !== 'primary')
  }

  sentTo(speaker) {
    return this.model.requests.filter((request) => speakerOf(request) === speaker)
  }

  untilAsked(speaker, times = 1) {
    return until(`a call to ${speaker}`, () => this.sentTo(speaker)[times - 1])
  }

  /** What the card of the session's latest tool call or command polls for. */
  async live(query = {}) {
    const { data } = this.agent.session.events.findLast(({ type }) => type === 'tool/call' || type === 'command/run')
    const address = { sessionId: this.agent.id, callId: data.callId ?? data.commandId, ...query }
    return (await this.routes.get(`card?${new URLSearchParams(address)}`)).body
  }

  async card() {
    return (await this.live()).value
  }

  /** Waits for the run and then the Primary to come to rest, and gives the card. */
  async settle() {
    await until('the run to end', async () => !(await this.live()).running)
    await this.agent.whenIdle()
    return this.card()
  }

  async press(button, sessionId) {
    return (await this.routes.post(button, { sessionId })).body
  }

  async set(path, value) {
    const { body } = await this.routes.post('settings', { path: path.split('.'), value })
    if (!body.ok) throw new Error(body.error)
  }

  async quota() {
    return (await this.routes.get('config')).body.dailyGuard
  }

  /** The reports that came to the Primary as messages. */
  get posted() {
    const messages = this.agent.session.events.filter(({ type }) => type === 'user/message').map(({ data }) => data)
    return messages.filter(({ content }) => content[0].text.includes('advisors answered'))
  }
}
