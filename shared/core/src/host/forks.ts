import type { Context } from '@deepseek-ai/cordis'
import type { SessionHeader } from '@deepseek-ai/dsh-session'
import { withDeadline } from '../outcome/deadline.ts'
import { readSessionLog } from './sessions.ts'

const READING = { timeoutMs: 5000 }
const HEADERS_KEPT = 500
/** A header never changes, and a closed session's comes only with its whole log. */
const headers = new Map<string, SessionHeader>()

async function headerOf(ctx: Context, id: string): Promise<SessionHeader | undefined> {
  if (headers.has(id)) return headers.get(id)
  const log = await withDeadline(READING, (signal) => readSessionLog(ctx, id, signal))
  if (headers.size >= HEADERS_KEPT) headers.clear()
  if (log.ok) headers.set(id, log.value.header)
  return headers.get(id)
}

/** A session, and then those that it was forked from, each with the time at which the fork left it. */
export async function forkChainOf(
  ctx: Context,
  id: string,
  leftAt = Infinity,
): Promise<{ id: string; leftAt: number }[]> {
  const header = await headerOf(ctx, id)
  return [
    { id, leftAt },
    ...(header?.parentSession ? await forkChainOf(ctx, header.parentSession, header.createdAt) : []),
  ]
}
