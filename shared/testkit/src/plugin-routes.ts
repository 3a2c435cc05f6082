export interface RouteReply {
  status: number
  body: { ok: boolean; error?: string } & Record<string, unknown>
}

/** Calls a plugin's routes as its browser client does. Paths are relative to `/<base>/`. */
export interface PluginRoutes {
  fetch(path: string, init?: RequestInit): Promise<Response>
  get(path: string): Promise<RouteReply>
  post(path: string, body?: unknown): Promise<RouteReply>
}

export function pluginRoutes(origin: string, base: string, cookie = ''): PluginRoutes {
  async function fetchWithToken(path: string, init: RequestInit = {}): Promise<Response> {
    const boot = await fetch(`${origin}/${base}/boot-token`, { headers: { cookie } })
    if (!boot.ok || !boot.headers.get('content-type')?.includes('json')) {
      throw new Error(`/${base}/boot-token gave no token (HTTP ${boot.status}). Is the plugin mounted?`)
    }
    const { token } = (await boot.json()) as { token: string }
    const headers = new Headers(init.headers)
    headers.set(`x-${base}-token`, token)
    headers.set('cookie', cookie)
    return fetch(`${origin}/${base}/${path}`, { ...init, headers })
  }

  async function call(path: string, init?: RequestInit): Promise<RouteReply> {
    const response = await fetchWithToken(path, init)
    return { status: response.status, body: (await response.json()) as RouteReply['body'] }
  }

  return {
    fetch: fetchWithToken,
    get: (path) => call(path),
    post: (path, body = {}) =>
      call(path, {
        method: 'POST',
        headers: { 'content-type': 'application/json', origin },
        body: JSON.stringify(body),
      }),
  }
}
