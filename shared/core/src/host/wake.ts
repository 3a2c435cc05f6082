import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { withDeadline } from '../outcome/deadline.ts'
import { failed, succeeded, type Outcome } from '../outcome/outcome.ts'
import { eventsOf } from './log.ts'
import { optionalService } from './services.ts'

const WAKE_TIMEOUT_MS = 30_000

/** DSH 0.2. */
interface SessionController {
  resolveAgent(id: string): Promise<{ agent: Agent } | { error: { message: string } }>
}

/** DSH 0.1. Only the Web app makes this lookup resume a session: elsewhere it finds live agents alone. */
interface Typert {
  lookups: { get(name: 'agent'): { resolve(id: string): Promise<Agent | undefined> | Agent | undefined } | undefined }
}

export function liveAgent(ctx: Context, id: string): Agent | undefined {
  return optionalService<Context['agents']>(ctx, 'agents')?.get(id as Agent['id'])
}

/** Calls `listener` for each agent that is open now, and for each that opens later. */
export function onAgentOpened(ctx: Context, listener: (agent: Agent) => void): void {
  ctx.on('agent/created', ({ agent }) => listener(agent))
  for (const agent of optionalService<Context['agents']>(ctx, 'agents')?.list() ?? []) listener(agent)
}

export const queuedMessages = ({ inbox }: Agent) => [...inbox.nextStep, ...inbox.nextTurn]

export function canWakeSessions(ctx: Context): boolean {
  return optionalService(ctx, 'sessionController') !== undefined || optionalService(ctx, 'apiProxy') !== undefined
}

/**
 * The session's live agent. A cold session is resumed as the Web app resumes it, with its own preset and model.
 * `agents.resume` would give it neither, and would end it when this plugin unloads.
 */
export async function wakeSession(ctx: Context, id: string, signal?: AbortSignal): Promise<Outcome<Agent>> {
  const live = liveAgent(ctx, id)
  if (live) return succeeded(live)

  const resumed = await withDeadline({ timeoutMs: WAKE_TIMEOUT_MS, signals: [signal] }, () => resume(ctx, id))
  if (!resumed.ok) return resumed
  if (!resumed.value)
    return failed('unavailable', {
      en: 'That session is not open, and only the Web app can wake one.',
      zh: '该会话未打开，只有网页端才能唤醒会话。',
    })
  return succeeded(resumed.value)
}

async function resume(ctx: Context, id: string): Promise<Agent | undefined> {
  const controller = optionalService<SessionController>(ctx, 'sessionController')
  if (controller) {
    const resolved = await controller.resolveAgent(id)
    if ('error' in resolved) throw new Error(resolved.error.message)
    return resolved.agent
  }
  try {
    return await optionalService<Typert>(ctx, 'typert')?.lookups.get('agent')?.resolve(id)
  } catch (error) {
    // The lookup's own message says only that it refused.
    const reason = (error as { failure?: { message?: string } }).failure?.message
    throw reason ? new Error(reason, { cause: error }) : error
  }
}

/** When the user stopped an idle agent's last Turn, if that is how it ended. After Stop the host may log no end. */
export function stoppedAt({ status, session }: Agent): number | undefined {
  const events = status === 'idle' ? eventsOf(session) : []
  const edge = events.findLast(({ type }) => type === 'turn/start' || type === 'turn/end')
  if (edge?.type !== 'turn/end') return edge && events.at(-1)?.time
  const { reason } = edge.data
  return reason.kind === 'aborted' && reason.reason.kind === 'user' ? edge.time : undefined
}
