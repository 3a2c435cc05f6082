// A host plugin for the soak only. It breaks Confer's stores, reloads Confer, and looks for what Confer leaves behind.
import { createHook } from 'node:async_hooks'
import { DatabaseSync } from 'node:sqlite'
import type { Context } from '@deepseek-ai/cordis'
import type { AgentHandle } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-host-webserver'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type {} from '@deepseek-ai/dsh-session-query'
import { heapScale, OURS } from './heap.ts'

export const inject = ['webServer', 'loader', 'agents', 'sessionQuery']

export type StoreFault = 'none' | 'read-only' | 'full'

export interface Leftovers {
  /** Where each of our live timers was set. */
  timers: string[]
  children: number
}

const FAULT_PRAGMAS: Record<StoreFault, string> = {
  none: 'PRAGMA query_only = 0; PRAGMA max_page_count = 1000000',
  'read-only': 'PRAGMA query_only = 1',
  // SQLite raises this to the size that the file has now.
  full: 'PRAGMA max_page_count = 1',
}

/** File modes do not bind root, and a full disk is not portable, so SQLite is told to refuse in the same way. */
function faultableStores(): (fault: StoreFault) => void {
  const applied = new WeakMap<DatabaseSync, StoreFault>()
  let current: StoreFault = 'none'
  const { prepare } = DatabaseSync.prototype
  DatabaseSync.prototype.prepare = function (...args) {
    const isStale = (applied.get(this) ?? 'none') !== current
    if (isStale && /storages.confer/.test(this.location() ?? '')) {
      this.exec(`${FAULT_PRAGMAS.none}; ${FAULT_PRAGMAS[current]}`)
      applied.set(this, current)
    }
    return prepare.apply(this, args)
  }
  return (fault) => void (current = fault)
}

function watchTimers(): Map<number, string> {
  const timers = new Map<number, string>()
  createHook({
    init(id, type) {
      if (type !== 'Timeout') return
      const frames = new Error().stack?.split('\n').slice(2) ?? []
      const setter = frames.find((frame) => !frame.includes('node:'))
      if (setter && OURS.test(setter)) timers.set(id, setter.trim())
    },
    destroy: (id) => void timers.delete(id),
  }).enable()
  return timers
}

/** DSH Web keeps every session in memory, with the results that we gave it. Only its creator can close one. */
function closableSessions(ctx: Context): () => Promise<void> {
  const handles = new Map<string, AgentHandle>()
  const registry = Object.getPrototypeOf(ctx.agents) as Record<string, (...args: unknown[]) => Promise<AgentHandle>>
  for (const name of ['create', 'resume']) {
    const open = registry[name]
    if (!open) throw new Error(`The host's agents have no ${name}().`)
    registry[name] = async function (...args) {
      const handle = await open.apply(this, args)
      handles.set(handle.agent.id, handle)
      return handle
    }
  }
  ctx.on('agent/disposed', ({ agent }) => void handles.delete(agent.id))
  return async () => {
    for (const handle of handles.values()) await handle.dispose()
  }
}

interface Entry {
  options: { name: string }
  fiber?: { restart(): Promise<void> }
}

export function apply(ctx: Context): void {
  const breakStores = faultableStores()
  const timers = watchTimers()
  const entries = () => [...(ctx.get('loader') as { entries(): Iterable<Entry> }).entries()]

  const actions: Record<string, (value: string) => unknown> = {
    store: (fault) => breakStores(fault as StoreFault),
    async reload(plugin) {
      const fiber = entries().find(({ options }) => options.name === `@dsh-confer/${plugin}`)?.fiber
      if (!fiber) throw new Error(`${plugin} is not mounted`)
      await fiber.restart()
    },
    close: closableSessions(ctx),
    weigh: heapScale(),
    // The host's own API lists the whole disk for each of these two, which takes hours over a thousand children.
    running: () => ctx.agents.list().flatMap(({ id, status }) => (status === 'running' ? id : [])),
    open: (id) =>
      ctx.sessionQuery.readSurface(id as SessionId).then(
        () => null,
        (error: Error) => error.message,
      ),
    leftovers(): Leftovers {
      const children = ctx.agents.list().filter(({ session }) => session.header.origin === 'subagent').length
      return { children, timers: [...timers.values()] }
    },
  }
  ctx.webServer.register({
    kind: 'prefix',
    path: '/probe',
    async handler({ url = '' }, response) {
      const [action = '', value = ''] = url.split('/').slice(2)
      response.end(JSON.stringify((await actions[action]?.(value)) ?? null))
    },
  })
}
