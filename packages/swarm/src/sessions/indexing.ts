import { archivedSessionIds, isSubagent, isTitleEvent, storagePath } from '@dsh-confer/core/host'
import { createRouter, type ListedSession, type Router, type SessionSource } from '../routing/index.ts'
import { contentOf } from './content.ts'
import type { Roster, RosterParts } from './roster.ts'

type Parts = Omit<RosterParts, 'store' | 'privateSessions'> & { roster: Roster }

/** A router over this home's sessions, told of whatever may change them. */
export function keepIndexed(parts: Parts): Router {
  const { runtime, settings } = parts
  const { ctx } = runtime
  const router = createRouter({ file: storagePath(ctx, 'swarm-index.sqlite'), source: hostSource(parts) })
  ctx.effect(() => () => router.dispose())

  router.changed()
  settings.onChange(() => router.changed())
  ctx.on('session/event', (session, event) => {
    const changesIndex = event.type === 'turn/end' || isTitleEvent(event)
    if (changesIndex && !isSubagent(session.header) && isIndexing(parts)) router.changed(session.id)
  })
  return router
}

function isIndexing({ settings }: Parts): boolean {
  const { enabled, routingEnabled } = settings.get()
  return enabled && routingEnabled
}

function hostSource(parts: Parts): SessionSource {
  const { runtime, roles, roster } = parts
  return {
    async list(signal) {
      // An empty list makes the index forget everything.
      if (!isIndexing(parts)) return []
      const stored = await roster.listStored(signal)
      const archived = archivedSessionIds(runtime.ctx)
      const cards = roles.all()
      const listed = new Map<string, ListedSession>()
      const headers = [...stored.values(), ...runtime.ctx.sessions.list()].map(({ header }) => header)
      for (const { id } of headers.filter((header) => !isSubagent(header))) {
        if (archived.has(id)) continue
        listed.set(id, { id, revision: stored.get(id)?.revision, duty: cards.get(id)?.duty })
      }
      return [...listed.values()]
    },
    read: async (id, signal) => contentOf(await roster.read(id, signal), (asker) => roster.isExcluded({ id: asker })),
    isExcluded: (session) => roster.isExcluded(session),
  }
}
