import { valueOrRefuse } from '@dsh-confer/core/web'
import type { Plugin } from '../plugin.ts'
import { nameOf } from '../sessions/entry.ts'
import type { PrivacyView } from '../wire.ts'

/** Every session with its switch, and what each word has made private. Only the user's own page sees this. */
export async function privacyView({ roster, privateSessions }: Plugin): Promise<PrivacyView> {
  const { entries, unread } = valueOrRefuse(await roster.survey())
  const reasons = valueOrRefuse(privateSessions.reasons())
  const sessions = entries
    .filter(({ subagent, archived, messages, excluded }) => !subagent && (excluded || (messages > 0 && !archived)))
    .map((entry) => {
      const { id: sessionId, cwd, updatedAt, archived } = entry
      const name = nameOf({ ...entry, roleName: undefined })
      return { sessionId, name, cwd, updatedAt, archived, reasons: reasons.get(sessionId) ?? [] }
    })

  const inForce = privateSessions.words()
  const marked = sessions.flatMap((session) => session.reasons).filter((reason) => reason.kind === 'word')
  const removed = [...new Set(marked.map(({ word }) => word))]
    .filter((word) => !inForce.some((other) => other.word === word))
    .map((word) => ({ word, removed: true }))
  return { sessions, words: [...inForce, ...removed], unread }
}
