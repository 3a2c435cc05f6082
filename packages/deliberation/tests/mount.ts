import { createUserMessage } from '@deepseek-ai/dsh-llm'
import { defineTool } from '@deepseek-ai/dsh-tools'
import { startServices, until } from '@dsh-confer/testkit'
import { onTestFinished } from 'vitest'
import * as currentTurn from '../src/compat/current-turn.ts'
import * as recentSteps from '../src/compat/recent-steps.ts'
import * as deliberation from '../src/index.ts'
import { call, childRequests, REASONING, script, TEST_OUTPUT } from './script.ts'

export const RUN_TESTS = {
  reasoning: REASONING,
  text: 'Running the tests.',
  toolCalls: [call('bash', { run: 'test' })],
}
export const IMAGE = {
  type: 'image',
  attachment: { attachmentId: 'a', mediaType: 'image/png', bytes: 1, width: 1, height: 1 },
}

/** The three rows on real host services, with one agent and a few tools. */
export async function mount(config = {}, { stepRow = {}, turnRow = {}, model, home, web = true } = {}) {
  const host = await startServices({ web, home })
  onTestFinished(() => host.dispose())
  await host.ctx.plugin(recentSteps, stepRow)
  await host.ctx.plugin(currentTurn, turnRow)
  const fiber = await host.ctx.plugin(deliberation, config)
  host.fakeTool('bash', ({ size, say = TEST_OUTPUT }) => (size ? `${'x'.repeat(size)}\n${say}` : say))
  host.fakeTool('read', 'return subtotal > FREE_FROM')
  host.ctx.tools.register(screenshotTool())
  const writes = host.fakeTool('write', 'written')
  const agent = await host.createAgent({ model })
  const routes = web && host.routes('dsh-deliberation')

  /** Plays one Turn, and gives its branches and what the children were sent. */
  async function turn(steps, child, prompt = 'Why is shipping charged on fifty?') {
    host.model.use(script(steps, child))
    const played = await host.prompt(agent, prompt)
    const result = played.toolResults.findLast(({ name }) => name === (config.toolName ?? 'deliberate'))
    const branches = result && !result.isError ? JSON.parse(result.text).branches : undefined
    return { ...played, result, branches, children: childRequests(host.model) }
  }

  async function send(content, source = { kind: 'user' }) {
    agent.followup(createUserMessage({ content, source }))
    await agent.whenIdle()
  }

  const reviews = async () => (await routes.get(`reviews?sessionId=${agent.id}`)).body.value.reviews
  const run = async (id) => (await routes.get(`run?sessionId=${agent.id}&id=${id}`)).body.value
  /** Runs a command, and gives its run once that has ended. */
  async function command(line) {
    await host.command(agent, line)
    const { commandId: id } = agent.session.events.findLast(({ type }) => type === 'command/run').data
    const ended = async () => !(await routes.get(`run?sessionId=${agent.id}&id=${id}`)).body.running
    await until('the review to end', ended)
    return run(id)
  }
  const reload = async () => {
    await fiber.dispose()
    await host.ctx.plugin(deliberation, config)
  }
  return { host, agent, fiber, routes, writes, turn, send, reviews, run, command, reload }
}

function screenshotTool() {
  return defineTool({
    name: 'screenshot',
    description: 'Takes a picture.',
    parameters: {},
    output: { schema: { type: 'null' }, render: () => [IMAGE] },
    execute: async () => null,
  })
}

/** Does to the session what the host's compaction does. */
export function compact(session, summary) {
  const { nodes } = session.surface
  const message = createUserMessage({
    content: [{ type: 'text', text: summary }],
    source: { kind: 'plugin', plugin: 'compact' },
  })
  session.append('user/message', message, {
    surfaceOp: { op: 'replace', start: nodes[0], end: nodes.at(-1) },
    sourceEventSeqs: [...nodes],
  })
}
