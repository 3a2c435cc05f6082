import { viewOfAsk, type Ask } from '../asks/ask.ts'
import { replyOf } from '../asks/reply.ts'
import { formatAge } from '../sessions/age.ts'
import type { AskView, Candidate, CardMeta, ErrorCode, Refusal } from '../wire.ts'

export type SessionRow = Candidate & { age: string; hint: string }

/** What the tools return. The model's text and the card are both derived from it. */
export interface ToolValue {
  ok: boolean
  error?: ErrorCode
  message?: string
  note?: string
  count?: number
  results?: AskView[]
  skipped?: NonNullable<CardMeta['skipped']>
  sessions?: SessionRow[]
  candidates?: SessionRow[]
  routeCandidates?: SessionRow[]
}

export function refused(why: Refusal): ToolValue {
  return { ok: false, ...why }
}

export function sessionRow<T extends Candidate>(session: T): T & SessionRow {
  const age = formatAge(Date.now() - session.updatedAt)
  return { ...session, age, hint: [session.cwd, session.running ? 'running' : age].filter(Boolean).join(' · ') }
}

export function askRow(ask: Ask) {
  return { ...viewOfAsk(ask), status: statusOf(ask), reply: replyOf(ask.answer) }
}

function statusOf({ state, partial, answer }: Ask): 'ok' | 'partial' | 'failed' | undefined {
  if (state === 'waiting') return undefined
  if (state === 'done' && !partial) return 'ok'
  return answer ? 'partial' : 'failed'
}

/** `ask_session` returns its one ask at the top level. */
export function asksIn(value: ToolValue): AskView[] | undefined {
  return 'askId' in value ? [value as ToolValue & AskView] : value.results
}

export function sessionsIn(value: ToolValue): SessionRow[] | undefined {
  return value.sessions ?? value.candidates ?? value.routeCandidates
}

export function refusalIn({ error, message }: ToolValue): Refusal | undefined {
  return error && message ? { error, message } : undefined
}
