/** A failed request has the HTTP status, or 0 when the host gave no answer. */
export type ApiFailure = { ok: false; status: number; error: string }
export type ApiResult<T> = { ok: true; value: T } | ApiFailure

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

export function createApi(base: string): Api {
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

  return {
    get: (path) => request(path),
    post: (path, body) => request(path, body),
    poll: <T>(path: string) =>
      new Promise<ApiResult<unknown>>((resolve) => {
        if (due.push({ path, resolve }) === 1) setTimeout(sendDue)
      }) as Promise<ApiResult<T>>,
  }
}

async function send<T>(url: string, headers: Record<string, string>, body?: object): Promise<ApiResult<T>> {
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
      return { ok: false, status, error: `${url} did not answer with JSON (HTTP ${status})` }
    }
    const { ok, ...reply } = await response.json()
    return ok ? { ok: true, value: reply } : { ok: false, status, error: reply.error ?? `HTTP ${status}` }
  } catch (error) {
    return { ok: false, status: 0, error: error instanceof Error ? error.message : String(error) }
  }
}
