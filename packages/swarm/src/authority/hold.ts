import type { Context } from '@deepseek-ai/cordis'
import { readOnlyTools } from '@dsh-confer/core/calls'
import { eventsOf, liveAgent, ownerOf, sandboxOf } from '@dsh-confer/core/host'
import type { Agent, Sandbox, ToolExecution } from '@dsh-confer/core/host'
import { marksOfLatestTurn, peerMarkOf } from './peer-mark.ts'
import { allowsMore } from './sandbox.ts'

/** What a held Turn may call: the read-only tools, and those that only keep its own books. */
const HARMLESS_TOOLS = new Set([
  ...readOnlyTools({ seesImages: true }),
  'skill',
  'job_list',
  'get_goal',
  'list_agents',
  'todo_write',
  'ask_user_question',
  'structured_output',
  // These pass the hold on to whoever they ask.
  'list_sessions',
  'ask_session',
  'ask_sessions',
  'ask_result',
])

/** Whether the agent's open Turn took a message from a session that may do less than it. */
function isHeld(agent: Agent): boolean {
  if (agent.status !== 'running') return false
  const senders = marksOfLatestTurn(eventsOf(agent.session)).flatMap((mark) => mark.sandboxes)
  return senders.some((sender) => allowsMore(sandboxOf(agent.ctx, agent.session), sender))
}

/** What the agent may write right now. */
export function authorityOf(agent: Agent): Sandbox {
  return isHeld(agent) ? { mode: 'read-only' } : sandboxOf(agent.ctx, agent.session)
}

/** Each guard belongs to its agent and not to this plugin, so that unloading the plugin does not lift a hold. */
export function holdPeerTurns(ctx: Context): void {
  const guarded = new WeakSet<Agent>()

  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    if (!peerMarkOf(message) || guarded.has(agent)) return
    guarded.add(agent)
    const lift = agent.ctx.tools.guard((execution) => (isHeld(agent) ? refuseWrites(execution) : undefined))
    const stopWatching = agent.ctx.on('agent/status', (change) => {
      if (change.agent !== agent || change.status !== 'idle') return
      guarded.delete(agent)
      lift()
      stopWatching()
    })
  })

  // The held model can start no child, but a plugin can start one for it.
  ctx.on('agent/created', ({ agent }) => {
    const owner = ownerOf(ctx, agent.session)
    const parent = owner && liveAgent(ctx, owner.id)
    if (parent && isHeld(parent)) agent.ctx.tools.guard(refuseWrites)
  })
}

function refuseWrites({ name, arguments: input }: ToolExecution): string | undefined {
  const onlyViews = name === 'str_replace_editor' && (input as { command?: unknown } | null)?.command === 'view'
  if (onlyViews || HARMLESS_TOOLS.has(name)) return undefined
  return `${name} is refused: this turn is read-only, because it takes a message from a session that may do less than this one. Answer in words. Your own user can ask for changes in a new turn.`
}
