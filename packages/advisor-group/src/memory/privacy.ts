import type { Plugin } from '../plugin.ts'
import type { AdvisorRun } from '../wire.ts'

/** Asked at each reading, because a session can be made private after it has consulted. */
export function mayRead({ runtime }: Plugin, readerId: string | undefined, { sessionId }: AdvisorRun): boolean {
  return sessionId === readerId || !runtime.privacy.isPrivate(sessionId)
}

/** A consultation's runs as one session may see them: none if it began in another that is private. */
export function readableRuns(plugin: Plugin, readerId: string | undefined, consultationId: string): AdvisorRun[] {
  const runs = plugin.runs.find({ consultationId })
  const readable = runs.filter((run) => mayRead(plugin, readerId, run))
  return readable[0] === runs[0] ? readable : []
}
