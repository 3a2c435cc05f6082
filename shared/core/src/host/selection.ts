import type { Agent } from '@deepseek-ai/dsh-agent'
import type { LlmCallConfig } from '@deepseek-ai/dsh-llm'
import type {} from '@deepseek-ai/dsh-system-prompt'
import { withDeadline } from '../outcome/deadline.ts'
import { currentRoute, type Route } from './models.ts'

const LOOKUP = { timeoutMs: 5000 }

/**
 * The route of an idle agent's next request. A model picked since its last request is in no log yet, and the host
 * shows it only as the variables of a prompt. Do not call this during a Turn: assembling latches the selection.
 */
export async function selectedRoute(agent: Agent): Promise<Route | undefined> {
  const last = currentRoute(agent.session)
  const assembly = await withDeadline(LOOKUP, (signal) =>
    agent.ctx.systemPrompt.assemble({ agent, scope: agent, signal }),
  )
  const { provider, model } = assembly.ok ? assembly.value.variables : {}
  if (!provider || !model || (provider === last?.provider && model === last.model)) return last
  return { provider, model }
}

/**
 * Holds a new agent to a route and limits, in place of those that it would inherit from its parent. Returns a way to
 * change the effort for a repeat of the current call.
 */
export function pinRoute(
  agent: Agent,
  route: Route,
  limits: { temperature?: number; maxTokens?: number },
): (effort: string) => void {
  let pinned = route
  agent.ctx.on('agent/request', async (_step, next) => {
    await next()
    return defined({ ...routeOf(pinned), ...limits }) as LlmCallConfig
  })
  return (reasoningEffort) => void (pinned = { ...pinned, reasoningEffort })
}

const routeOf = ({ provider, model, reasoningEffort }: Route): Route => ({ provider, model, reasoningEffort })

/** The log refuses `undefined`. */
function defined<T extends object>(values: T): T {
  return Object.fromEntries(Object.entries(values).filter(([, value]) => value !== undefined)) as T
}
