import { createElement } from 'react'
import { flushSync } from 'react-dom'
import { createRoot } from 'react-dom/client'
import { onTestFinished, vi } from 'vitest'
import { defineClient } from '../src/index.ts'

/** Loads a client into a stand-in for the host's page, which draws its first slot entry with real React. */
export function loadClient(mounts) {
  const entries = []
  const cleanups = []
  const listeners = new Set()
  let active = 'en'
  defineClient({ id: 'demo', base: 'dsh-demo', css: '.demo{}', mounts }).apply({
    slots: { inject: (_name, register) => register(), register: (entry, View) => entries.push({ ...entry, View }) },
    locale: {
      getSnapshot: () => ({ active }),
      subscribe(listener) {
        listeners.add(listener)
        return () => listeners.delete(listener)
      },
    },
    effect: (acquire) => cleanups.push(acquire()),
  })

  const element = document.body.appendChild(document.createElement('div'))
  const root = createRoot(element)
  function unload() {
    flushSync(() => root.render(null))
    for (const cleanup of cleanups) cleanup()
    element.remove()
  }
  onTestFinished(unload)

  return {
    entries,
    element,
    unload,
    close: () => flushSync(() => root.render(null)),
    show({ running = false, ...props } = {}) {
      const session = { sessionId: 's1', useSession: (select) => select({ running }) }
      flushSync(() => root.render(createElement(entries[0].View, { ...session, ...props })))
    },
    setLanguage(language) {
      active = language
      flushSync(() => listeners.forEach((listener) => listener()))
    },
  }
}

/** Answers the client's requests. A handler returns a reply's body, or a `Response`. */
export function serve(handlers) {
  const requests = []
  const routes = { 'boot-token': () => ({ token: 't1' }), ...handlers }
  vi.stubGlobal('fetch', async (address, { method, headers, body }) => {
    const url = new URL(address, 'http://localhost')
    const request = {
      method,
      path: url.pathname.replace('/dsh-demo/', ''),
      query: Object.fromEntries(url.searchParams),
      token: headers['x-dsh-demo-token'],
      body: body && JSON.parse(body),
    }
    requests.push(request)
    const reply = await routes[request.path](request)
    return reply instanceof Response ? reply : Response.json({ ok: true, ...reply })
  })
  return (path) => requests.filter((request) => request.path === path)
}

export const refusal = (status, error) => Response.json({ ok: false, error }, { status })
