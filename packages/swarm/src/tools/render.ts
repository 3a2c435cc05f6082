import { fence } from '@dsh-confer/core/text'
import { report } from '../asks/wording.ts'
import type { Origin } from '../routing/index.ts'
import type { CardMeta } from '../wire.ts'
import { asksIn, refusalIn, sessionsIn, type SessionRow, type ToolValue } from './value.ts'

const ORIGINS: Record<Origin, string> = {
  conversation: 'its conversation',
  asked: 'a turn in which it asked other sessions',
  opinion: 'a second opinion that it got',
  changed: 'a file or name that it changed',
  read: 'a file or name that it read',
  error: 'an error in its tool output',
  command: 'a command that it ran',
}

export function textFor(value: ToolValue, describeAsk = report): string {
  const why = refusalIn(value)
  const sessions = value.nearest ?? sessionsIn(value) ?? []
  const parts = [
    why && `Not done (${why.error}): ${why.message}`,
    ...(asksIn(value) ?? []).map(describeAsk),
    ...(value.skipped ?? []).map(
      (skip) => `${JSON.stringify(skip.target)} was not asked (${skip.error}): ${skip.message}`,
    ),
    sessions.length > 0 && fence('sessions', sessions.map(sessionLine).join('\n')),
    !('askId' in value) && value.note,
  ]
  return parts.filter(Boolean).join('\n\n')
}

function sessionLine(row: SessionRow & { subagent?: boolean; reason?: string }): string {
  const { sessionId: id, name, duty, cwd, running, age, subagent, reason, excerpt, excerptFrom } = row
  const active = running ? 'running now' : age
  return JSON.stringify({
    id,
    name,
    duty,
    cwd,
    active,
    subagent: subagent || undefined,
    reason,
    excerpt: excerpt || undefined,
    excerptFrom: excerptFrom && ORIGINS[excerptFrom],
  })
}

export function cardFor(value: ToolValue): CardMeta {
  return { asks: asksIn(value), sessions: sessionsIn(value), skipped: value.skipped, refusal: refusalIn(value) }
}
