import type { LiveUpdate } from '@dsh-confer/core/wire'
import type { Api, ApiFailure } from './api.ts'

const INTERVAL_MS = 100
const MAX_BACKOFF_MS = 5000

export interface LiveState<T> {
  /** The last value received. It stays through failures. */
  value?: T
  /** The route's last word on whether work goes on. False while requests fail. */
  running: boolean
  /** Why the last request failed. */
  failure?: ApiFailure
  /** The host gave no answer, or a server error. */
  disconnected: boolean
}

export type Merge<T> = (previous: T, next: T) => T

interface Watcher {
  /** Keeps polling on even if the route says that nothing runs. */
  active: boolean
  notify(): void
}

export interface Poller<T> {
  readonly state: LiveState<T>
  readonly watched: boolean
  /** Asks at once, and returns the way to stop watching. */
  watch(watcher: Watcher): () => void
  refresh(): void
}

/** Follows one route for any number of watchers: one request at a time, and none from a hidden tab. */
export function createPoller<T>(api: Api, path: string, merge?: Merge<T>): Poller<T> {
  const watchers = new Set<Watcher>()
  let state: LiveState<T> = { running: false, disconnected: false }
  let cursor: string | undefined
  let timer: ReturnType<typeof setTimeout> | undefined
  let failures = 0
  /** Outlasts a disconnection, so that polling finds out how the work ended. */
  let unfinished = false
  let inFlight = false
  /** A request fell due while the tab was hidden or another was in flight. */
  let owed = false

  function schedule(delay: number) {
    clearTimeout(timer)
    timer = setTimeout(poll, delay)
  }

  async function poll() {
    if (watchers.size === 0) return
    owed = inFlight || document.hidden
    if (owed) return
    inFlight = true
    const result = await api.poll<LiveUpdate<T>>(withCursor(path, cursor))
    inFlight = false
    if (result.ok) accept(result.value)
    else fail(result)

    if (owed) schedule(0)
    else if (unfinished || [...watchers].some((watcher) => watcher.active)) {
      schedule(Math.min(INTERVAL_MS * 2 ** failures, MAX_BACKOFF_MS))
    }
  }

  function accept(update: LiveUpdate<T>) {
    failures = 0
    cursor = update.cursor
    unfinished = update.running
    if (update.value === undefined && update.running === state.running && !state.failure) return
    publish({ value: combine(state.value, update.value, merge), running: update.running, disconnected: false })
  }

  function fail(failure: ApiFailure) {
    failures += 1
    const disconnected = failure.status === 0 || failure.status >= 500
    unfinished &&= disconnected
    publish({ value: state.value, running: false, failure, disconnected })
  }

  function publish(next: LiveState<T>) {
    state = next
    for (const watcher of watchers) watcher.notify()
  }

  function catchUp() {
    if (owed) schedule(0)
  }

  return {
    get state() {
      return state
    },
    get watched() {
      return watchers.size > 0
    },
    refresh: () => schedule(0),
    watch(watcher) {
      watchers.add(watcher)
      document.addEventListener('visibilitychange', catchUp)
      schedule(0)
      return () => {
        watchers.delete(watcher)
        if (watchers.size > 0) return
        clearTimeout(timer)
        document.removeEventListener('visibilitychange', catchUp)
      }
    },
  }
}

function withCursor(path: string, cursor: string | undefined): string {
  if (cursor === undefined) return path
  return `${path}${path.includes('?') ? '&' : '?'}cursor=${encodeURIComponent(cursor)}`
}

function combine<T>(previous: T | undefined, next: T | undefined, merge?: Merge<T>): T | undefined {
  if (next === undefined) return previous
  return merge && previous !== undefined ? merge(previous, next) : next
}
