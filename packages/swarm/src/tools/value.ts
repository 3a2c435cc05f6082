import { formatAge } from '../sessions/age.ts'
import type { AskView, Candidate, CardMeta, ErrorCode, Refusal } from '../wire.ts'

export type SessionRow = Candidate & { age: string }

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
  /** Sessions that narrowly failed to fit. They are for the model to look over, so the card leaves them out. */
  nearest?: SessionRow[]
}

export function refused(why: Refusal): ToolValue {
  return { ok: false, ...why }
}

export function sessionRow<T extends Candidate>(session: T): T & SessionRow {
  return { ...session, age: formatAge(Date.now() - session.updatedAt) }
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
