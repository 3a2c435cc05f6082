import { existsSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { homePath, liveSession, logFolderOf, type SessionHeader } from '../host/index.ts'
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

/** Has `forget` delete what the plugin stored of each session whose log is gone. */
export async function forgetDeletedSessions(runtime: Runtime, forget: (sessionId: string) => Promise<boolean>) {
  const { ctx, name, ledger } = runtime
  const select = 'SELECT sessionId, folder FROM run_sessions WHERE plugin = ? AND at < ?'
  const noted = ledger.store.read((database) => database.prepare(select).all(name, Date.now() - SETTLING_MS))
  for (const row of noted.ok ? noted.value : []) {
    const [sessionId, folder] = [String(row.sessionId), resolve(homePath(ctx), String(row.folder))]
    // If the folder of all logs is missing too, it has more likely been moved or unmounted.
    const isDeleted = !existsSync(folder) && existsSync(dirname(dirname(folder))) && !liveSession(ctx, sessionId)
    if (!isDeleted || runtime.unloading.aborted || !(await forget(sessionId))) continue
    ledger.store.queue((database) => {
      database.prepare('DELETE FROM run_sessions WHERE plugin = ? AND sessionId = ?').run(name, sessionId)
      database.prepare('UPDATE calls SET session_id = NULL WHERE session_id = ?').run(sessionId)
    })
  }
}
