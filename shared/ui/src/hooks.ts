import { useEffect, useLayoutEffect, useMemo, useReducer, useState } from 'preact/hooks'
import type { ApiResult } from './api.ts'
import { useApi, useClient } from './environment.ts'
import type { OpenSession } from './host/navigation.ts'
import { createPoller, type LiveState, type Merge, type Poller } from './poller.ts'

export interface Live<T> extends LiveState<T> {
  /** Asks again now, and goes on polling if the route then says that it runs. */
  refresh(): void
}

const FRESH_MS = 2000
const NOT_ASKED: Live<never> = { running: false, disconnected: false, refresh() {} }

/**
 * Follows a route that answers with a `LiveUpdate<T>`. It asks on mount and whenever `active` changes, and polls while
 * `active` is set or the route says `running`. Components with the same path share the requests.
 */
export function useLive<T>(path: string | undefined, options: { active?: boolean; merge?: Merge<T> } = {}): Live<T> {
  const { active = false, merge } = options
  const { api, pollers } = useClient()
  const notify = useRedraw()
  const poller = useMemo(() => {
    if (path === undefined) return undefined
    if (!pollers.has(path)) pollers.set(path, createPoller(api, path, merge))
    return pollers.get(path) as Poller<T>
  }, [path])

  useLayoutEffect(() => {
    if (path === undefined || !poller) return undefined
    pollers.set(path, poller)
    const stop = poller.watch({ active, notify })
    return () => {
      stop()
      if (!poller.watched) pollers.delete(path)
    }
  }, [poller, active])

  return poller ? { ...poller.state, refresh: poller.refresh } : NOT_ASKED
}

/** Asks at each end of a Turn, and during it every `everyMs`, if given. That is for work which may start unannounced. */
export function useWatch({ refresh }: Live<unknown>, sessionRunning: boolean, everyMs?: number): void {
  useEffect(refresh, [sessionRunning, refresh])
  useEffect(() => {
    const timer = sessionRunning && everyMs ? setInterval(refresh, everyMs) : undefined
    return () => clearInterval(timer)
  }, [sessionRunning, refresh, everyMs])
}

/**
 * Reads a route: once, or with `fresh` every few seconds while the tab is visible. `result` is undefined until the
 * first answer, and stays while `reload` waits.
 */
export function useFetch<T>(
  path: string | undefined,
  { fresh = false } = {},
): { result?: ApiResult<T>; reload(): void } {
  const api = useApi()
  const [answer, setAnswer] = useState<{ path: string; result: ApiResult<T> }>()
  const [attempt, setAttempt] = useState(0)
  const reload = () => setAttempt((count) => count + 1)

  useEffect(() => {
    if (path === undefined) return undefined
    let wanted = true
    void api.get<T>(path).then((result) => wanted && setAnswer({ path, result }))
    return () => {
      wanted = false
    }
  }, [path, attempt])

  // Each answer starts the wait again, so requests to a slow host do not pile up.
  useEffect(() => {
    if (!fresh || !answer) return undefined
    const timer = setInterval(() => {
      if (document.hidden) return
      clearInterval(timer)
      reload()
    }, FRESH_MS)
    return () => clearInterval(timer)
  }, [fresh, answer])

  return { result: answer?.path === path ? answer?.result : undefined, reload }
}

export const useOpenSession = (): OpenSession => useClient().openSession

export function useRedraw(): () => void {
  const [, redraw] = useReducer<number, void>((count) => count + 1, 0)
  return redraw
}
