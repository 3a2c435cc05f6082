/** Turns what each host line hands to a slot into plain props that are the same on both. */

import { isRecord } from '../record.ts'

export interface SessionProps {
  sessionId: string
  /** Whether the session is in a Turn. */
  sessionRunning: boolean
}

export interface ToolCardProps extends SessionProps {
  callId: string
  toolName: string
  /** As the model wrote them, unchecked. Empty while they stream, if malformed, or if the call is not loaded. */
  args: Record<string, unknown>
  /** Epoch milliseconds. */
  startedAt?: number
  /** Absent until the call has settled. `meta` is the tool's `presentationMeta`, if the host kept it. After a crash `endedAt` is not known. */
  result?: { text: string; isError: boolean; meta: unknown; endedAt?: number }
}

export interface AnswerMarkProps extends SessionProps {
  /** The Turn's last complete answer. */
  messageId: string
}

export interface CommandCardProps extends SessionProps {
  commandId: string
  name: string
  /** What was typed after the name, trimmed. */
  args: string
  startedAt: number
  /** Absent until the handler has returned. */
  result?: { text: string; isError: boolean }
}

export interface HostSessionProps {
  sessionId: string
  useSession<T>(select: (session: { running: boolean }) => T): T
}

interface RunningCall {
  kind?: undefined
  time: number
  /** Absent in DSH 0.2's `preparing` phase. */
  argsRaw?: string
}

export interface SettledCall {
  kind: 'tool-result'
  time: number
  call: { argsRaw: string } | null
  callTime: number | null
  content: readonly { type: string; text?: string }[]
  isError: boolean
  error?: { code: string; reason?: string }
  meta?: unknown
}

export interface HostToolProps extends HostSessionProps {
  callId: string
  toolName: string
  block: RunningCall | SettledCall
}

export interface HostAnswerProps extends HostSessionProps {
  messageId: string
}

export interface HostCommandProps extends HostSessionProps {
  node: {
    commandId: string
    name: string | null
    args: string | null
    time: number
    outcome: { kind: 'success' | 'error'; text?: string } | null
  }
}

/** Calls a React hook of the host's, so it runs on the React side of the island. */
export function useSessionProps(host: HostSessionProps): SessionProps {
  return { sessionId: host.sessionId, sessionRunning: host.useSession((session) => session.running) }
}

export function useToolCardProps(host: HostToolProps): ToolCardProps {
  return toolCardProps(useSessionProps(host), host)
}

/** The host makes up such a result when it next reads the log, and dates it as the last event there. */
const CUT_BY_CRASH: unknown[] = ['TOOL_OUTCOME_UNKNOWN', 'interrupted']

export function toolCardProps(
  session: SessionProps,
  { callId, toolName, block }: Omit<HostToolProps, keyof HostSessionProps>,
): ToolCardProps {
  const call = { ...session, callId, toolName }
  if (block.kind !== 'tool-result') return { ...call, args: parseArguments(block.argsRaw), startedAt: block.time }

  const text = block.content.flatMap((part) => (part.type === 'text' ? [part.text] : [])).join('\n')
  // An interrupted call has an error and no content.
  const cause = block.error?.reason ?? block.error?.code ?? ''
  const endedAt = CUT_BY_CRASH.includes(block.error?.code) ? undefined : block.time
  return {
    ...call,
    args: parseArguments(block.call?.argsRaw),
    startedAt: block.callTime ?? undefined,
    result: { text: text || cause, isError: block.isError, meta: block.meta, endedAt },
  }
}

/** For a query. Some providers give every call the same id, so the server also needs to know when it ran. */
export function timesOf({ startedAt = 0, result }: ToolCardProps): { since: string; until?: string } {
  return { since: String(startedAt), ...(result?.endedAt !== undefined && { until: String(result.endedAt) }) }
}

export function useAnswerMarkProps(host: HostAnswerProps): AnswerMarkProps {
  return { ...useSessionProps(host), messageId: host.messageId }
}

export function useCommandCardProps(host: HostCommandProps): CommandCardProps {
  return commandCardProps(useSessionProps(host), host.node)
}

export function commandCardProps(session: SessionProps, node: HostCommandProps['node']): CommandCardProps {
  const { commandId, name, args, time, outcome } = node
  return {
    ...session,
    commandId,
    name: name ?? '',
    args: args?.trim() ?? '',
    startedAt: time,
    result: outcome ? { text: outcome.text ?? '', isError: outcome.kind === 'error' } : undefined,
  }
}

function parseArguments(json = '{}'): Record<string, unknown> {
  try {
    const parsed: unknown = JSON.parse(json)
    return isRecord(parsed) ? parsed : {}
  } catch {
    return {}
  }
}
