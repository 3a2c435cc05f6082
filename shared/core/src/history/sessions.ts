import { lstatSync, readdirSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { homePath, isSubagent, liveSession, logFolderOf, type SessionHeader } from '../host/index.ts'
import { paced } from '../outcome/paced.ts'
import type { Runtime } from '../plugin/runtime.ts'

/** A new session is not on disk at once. */
const SETTLING_MS = 60_000

/** Notes where the log of a session that has runs is kept. DSH announces no deletion, so that is how one is seen. */
export function noteSession({ ctx, name, ledger }: Runtime, header: SessionHeader): void {
  const folder = logFolderOf(ctx, header)
  if (folder === undefined) return
  const save = 'INSERT OR REPLACE INTO run_sessions (plugin, sessionId, folder, at) VALUES (?, ?, ?, ?)'
  ledger.store.queue((database) => database.prepare(save).run(name, header.id, folder, Date.now()))
}

export type HeaderOf = (sessionId: string) => SessionHeader | undefined

/** The session that a subagent works for, through any subagents between them. */
export function ownerIdOf(header: SessionHeader | undefined, headerOf: HeaderOf): string | null {
  if (!header?.parentSession || !isSubagent(header)) return null
  return ownerIdOf(headerOf(header.parentSession), headerOf) ?? header.parentSession
}

/** Nothing if there is no such folder. It throws for one that cannot be read, and for a link that leads nowhere. */
const namesIn = (folder: string) => lstatSync(folder, { throwIfNoEntry: false }) && readdirSync(folder)

/** Logs are in `<all>/<workspace>/<session>`. One that is merely out of reach has not been deleted. */
function isLogDeleted(folder: string): boolean {
  try {
    const own = namesIn(folder)
    if (own) return own.every((name) => name.endsWith('.lock'))
    // If the folder of all logs is missing or empty, it has more likely been moved or unmounted.
    return namesIn(dirname(folder)) !== undefined || readdirSync(dirname(dirname(folder))).length > 0
  } catch {
    return false
  }
}

/** Has `forget` delete what the plugin stored of each session whose log is gone. */
export async function forgetDeletedSessions(runtime: Runtime, forget: (sessionId: string) => Promise<boolean>) {
  const { ctx, name, ledger } = runtime
  const select = 'SELECT sessionId, folder FROM run_sessions WHERE plugin = ? AND at < ?'
  const noted = ledger.store.read((database) => database.prepare(select).all(name, Date.now() - SETTLING_MS))
  for await (const row of paced(noted.ok ? noted.value : [])) {
    const [sessionId, folder] = [String(row.sessionId), resolve(homePath(ctx), String(row.folder))]
    const isDeleted = !liveSession(ctx, sessionId) && isLogDeleted(folder)
    if (!isDeleted || runtime.unloading.aborted || !(await forget(sessionId))) continue
    ledger.store.queue((database) => {
      database.prepare('DELETE FROM run_sessions WHERE plugin = ? AND sessionId = ?').run(name, sessionId)
      // A row can outlast its plugin's record of the run.
      database.prepare('DELETE FROM history WHERE plugin = ? AND sessionId = ?').run(name, sessionId)
      database.prepare('UPDATE calls SET session_id = NULL WHERE session_id = ?').run(sessionId)
    })
  }
}
