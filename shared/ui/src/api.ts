import type { Localized } from '@dsh-confer/core/wire'

/** A failed request has the HTTP status, or 0 when the host gave no answer. `error` is in the user's language. */
export type ApiFailure = { ok: false; status: number; error: string }
export type ApiResult<T> = { ok: true; value: T } | ApiFailure
type Reply<T> = ApiResult<T> & { zh?: string }

/** A plugin's own routes, by their path under its base. No call rejects. */
export interface Api {
  get<T>(path: string): Promise<ApiResult<T>>
  post<T>(path: string, body: object): Promise<ApiResult<T>>
  /** A `get` that shares one request with the others made at the same moment, as when a long session opens. */
  poll<T>(path: string): Promise<ApiResult<T>>
}

/** The most that the `read-many` route takes. */
const BATCH_LIMIT = 100
const READ_DEADLINE_MS = 15_000
/** An action may wait for a model, as a connection test does. */
const ACTION_DEADLINE_MS = 120_000

export function createApi(base: string, language: () => keyof Localized = () => 'en'): Api {
  let token: Promise<ApiResult<{ token: string }>> | undefined
  const due: { path: string; resolve(result: ApiResult<unknown>): void }[] = []

  async function request<T>(path: string, body?: object, mayRetry = true): Promise<ApiResult<T>> {
    const used = (token ??= send(`/${base}/boot-token`, {}))
    const boot = await used
    const result = boot.ok ? await send<T>(`/${base}/${path}`, { [`x-${base}-token`]: boot.value.token }, body) : boot
    // A restarted host has a new token. Requests that fail together share one fetch of it.
    const stale = boot.ok && !result.ok && result.status === 401
    if ((stale || !boot.ok) && token === used) token = undefined
    return stale && mayRetry ? request(path, body, false) : result
  }

  async function sendDue() {
    const polls = due.splice(0, BATCH_LIMIT)
    if (due.length > 0) setTimeout(sendDue)
    if (polls.length === 1) return polls[0]!.resolve(await request(polls[0]!.path))
    const batch = await request<{ results: ApiResult<unknown>[] }>('read-many', {
      paths: polls.map(({ path }) => path),
    })
    polls.forEach(({ resolve }, index) => resolve(batch.ok ? batch.value.results[index]! : batch))
  }

  function translate<T>(reply: Reply<T>): ApiResult<T> {
    if (reply.ok) return reply
    return { ok: false, status: reply.status, error: (language() === 'zh' && reply.zh) || reply.error }
  }

  return {
    get: <T>(path: string) => request<T>(path).then(translate),
    post: <T>(path: string, body: object) => request<T>(path, body).then(translate),
    poll: <T>(path: string) =>
      new Promise<ApiResult<unknown>>((resolve) => {
        if (due.push({ path, resolve }) === 1) setTimeout(sendDue)
      }).then(translate) as Promise<ApiResult<T>>,
  }
}

async function send<T>(url: string, headers: Record<string, string>, body?: object): Promise<Reply<T>> {
  try {
    const response = await fetch(url, {
      method: body ? 'POST' : 'GET',
      headers: body ? { ...headers, 'content-type': 'application/json' } : headers,
      body: body && JSON.stringify(body),
      cache: 'no-store',
      signal: AbortSignal.timeout(body && !url.endsWith('/read-many') ? ACTION_DEADLINE_MS : READ_DEADLINE_MS),
    })
    const { status } = response
    if (!response.headers.get('content-type')?.includes('json')) {
      return {
        ok: false,
        status,
        error: `The plugin does not answer (HTTP ${status}).`,
        zh: `插件没有响应（HTTP ${status}）。`,
      }
    }
    const { ok, ...reply } = await response.json()
    return ok ? { ok: true, value: reply } : { ok: false, status, error: `HTTP ${status}`, ...reply }
  } catch {
    return { ok: false, status: 0, error: 'DSH does not answer.', zh: 'DSH 没有响应。' }
  }
}
