import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { SubagentResult, SubagentStartRequest } from '@deepseek-ai/dsh-subagent'
import { LocalizedError } from '../outcome/localized-error.ts'
import { optionalService } from './services.ts'

interface Running {
  result: Promise<SubagentResult>
  dispose(): Promise<void>
}

type StartRequest = Omit<SubagentStartRequest, 'label' | 'signal' | 'toolFilter' | 'persona'>

export interface SubagentStart {
  provider: string
  label: string
  request: StartRequest
  signal: AbortSignal
}

type Subagents =
  | { start(provider: string, request: SubagentStartRequest): Promise<Running> }
  | { startActivation(spec: SubagentStart & { childId: string; delivery: 'caller' }): Promise<Running> }

export function hasSubagents(ctx: Context): boolean {
  return optionalService(ctx, 'subagents') !== undefined
}

/** DSH 0.2 lets both the user and other agents write to a child. */
export function isFromUserOrAgent(message: Message): boolean {
  return ['user', 'agent-message'].includes(message.source.kind)
}

/** DSH 0.2 resumes an ended child when it gets a message. If `listener` throws, the host refuses that message. */
export function onChildResumed(ctx: Context, listener: (child: Agent) => void): void {
  ctx.on('agent/created', ({ agent, source }: { agent: Agent; source?: string }) => {
    if (source === 'resume' && agent.session.header.origin === 'subagent') listener(agent)
  })
}

/**
 * Starts a host child and lets `adopt` set it up before its first Step. If that cannot be done, the child is
 * disposed and this rejects. The caller ends the child with `dispose`: on DSH 0.2, `signal` covers only the start.
 */
export async function startSubagent(
  ctx: Context,
  start: SubagentStart,
  adopt: (child: Agent) => void,
): Promise<Running> {
  const subagents = optionalService<Subagents>(ctx, 'subagents')
  if (!subagents) throw new LocalizedError({ en: 'This host has no subagent service.', zh: '宿主没有子智能体服务。' })

  const ticket = randomUUID()
  let refusal: unknown = new LocalizedError({
    en: `The provider "${start.provider}" runs its child where tools cannot be restricted.`,
    zh: `“${start.provider}”运行子智能体时无法限制其工具。`,
  })
  const stopWatching = ctx.on('agent/created', ({ agent }) => {
    if (agent.id !== ticket && (agent.options as { conferTicket?: string }).conferTicket !== ticket) return
    try {
      adopt(agent)
      refusal = undefined
    } catch (error) {
      refusal = error
      throw error
    }
  })
  try {
    const running = await launch(subagents, start, ticket)
    if (refusal === undefined) return running
    await Promise.allSettled([running.dispose(), running.result])
    throw refusal
  } finally {
    stopWatching()
  }
}

function launch(subagents: Subagents, start: SubagentStart, ticket: string): Promise<Running> {
  if ('startActivation' in subagents) {
    return subagents.startActivation({ ...start, childId: ticket, delivery: 'caller' })
  }
  // This host picks the child's id itself, but hands unknown options through.
  const agentOptions = { ...start.request.agentOptions, conferTicket: ticket }
  return subagents.start(start.provider, { ...start.request, agentOptions, label: start.label, signal: start.signal })
}
