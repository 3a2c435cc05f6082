import { messageOf } from '@dsh-confer/core/outcome'
import { Indexer } from './indexer.ts'
import { phrasingsOf } from './phrasings.ts'
import { rank, type Ranking, type RankRequest } from './rank.ts'
import { IndexThread } from './thread.ts'
import type { IndexStatus, Router, RouterOptions } from './types.ts'
import { within } from './within.ts'

/** Lets the host finish starting, and gathers a run of Turns into one pass. */
const PASS_DELAY_MS = 10_000
/** Other processes change sessions unannounced, so a question checks again once a pass is this old. */
const PASS_LIFETIME_MS = 60_000
/** How long a question waits for a pass before it searches what is there. */
const CATCH_UP_MS = 2000
const SEARCH_MS = 10_000

/** Does no work and starts no thread until it is first asked to. */
export function createRouter({ file, source }: RouterOptions): Router {
  const disposal = new AbortController()
  const thread = new IndexThread(file)
  const indexer = new Indexer({ thread, source, signal: disposal.signal, report })
  let status: IndexStatus = { state: 'waiting' }
  let timer: NodeJS.Timeout | undefined
  /** The pass that ends last, and the one that has yet to start, if any. */
  let latest: Promise<IndexStatus> = Promise.resolve(status)
  let queued: Promise<IndexStatus> | undefined
  let clearFirst = false
  let freshUntil = 0

  function report(next: IndexStatus): void {
    if (!disposal.signal.aborted) status = next
  }

  async function runPass(): Promise<IndexStatus> {
    const clearing = clearFirst
    clearFirst = false
    queued = undefined
    report({ state: 'indexing', done: 0, total: 0 })
    let outcome: IndexStatus
    try {
      if (clearing) await indexer.clear()
      outcome = await indexer.pass()
      if (!(await indexer.compact())) changed()
      freshUntil = Date.now() + PASS_LIFETIME_MS
    } catch (error) {
      outcome = { state: 'failed', cause: messageOf(error) }
      freshUntil = 0
    }
    report(outcome)
    return outcome
  }

  function sync(): Promise<IndexStatus> {
    clearTimeout(timer)
    timer = undefined
    queued ??= latest.then(runPass, runPass)
    latest = queued
    return latest
  }

  function changed(sessionId?: string): void {
    if (disposal.signal.aborted) return
    if (sessionId !== undefined) indexer.touch(sessionId)
    timer ??= setTimeout(sync, PASS_DELAY_MS).unref()
  }

  /** Leaves out a session that still holds its answer to one that has become private since the last pass. */
  async function search(request: RankRequest, signal: AbortSignal | undefined): Promise<Ranking> {
    const bounds = { ms: SEARCH_MS, label: 'Searching the index', signal, keepAlive: true }
    const { ranking, askers } = await thread.call(bounds, 'rank', request)
    const barred = ranking.candidates.find((_, at) => askers[at]?.some((id) => source.isExcluded({ id })))
    if (!barred) return ranking
    changed()
    return search({ ...request, sessions: request.sessions.filter(({ id }) => id !== barred.sessionId) }, signal)
  }

  async function catchUp(ms: number, signal: AbortSignal | undefined): Promise<void> {
    const expired = status.state !== 'indexing' && Date.now() >= freshUntil
    const pass = timer || expired ? sync() : latest
    await Promise.allSettled([within({ ms, label: 'Indexing', signal, keepAlive: true }, () => pass)])
  }

  return {
    sync,
    status: () => status,
    changed,

    rebuild() {
      clearFirst = true
      return sync()
    },

    async route({ question, phrasings, sessions, limit, catchUpMs = CATCH_UP_MS, signal }) {
      await catchUp(catchUpMs, signal)
      const request = {
        phrasings: phrasingsOf(question, phrasings),
        // Copied by field: the caller's objects may hold things that cannot cross to a worker.
        sessions: sessions
          .filter((session) => !source.isExcluded(session))
          .map(({ id, title, cwd, roleName, running, updatedAt }) => ({
            id,
            title,
            cwd,
            roleName,
            running,
            updatedAt,
          })),
        limit,
        now: Date.now(),
      }
      const index = status
      try {
        return { ...(await search(request, signal)), index }
      } catch (error) {
        signal?.throwIfAborted()
        const failed = { state: 'failed', cause: messageOf(error) } as const
        freshUntil = 0
        report(failed)
        return { ...rank(request, []), index: failed }
      }
    },

    async dispose() {
      clearTimeout(timer)
      disposal.abort(new Error('The index has been closed'))
      await Promise.allSettled([latest, thread.stop()])
    },
  }
}
