import { archivedSessionIds, isSubagent, isTitleEvent, storagePath, titleOf } from '@dsh-confer/core/host'
import type { SessionHeader } from '@dsh-confer/core/host'
import { createRouter, type ListedSession, type Router, type SessionSource } from '../routing/index.ts'
import type { Roster, RosterParts } from './roster.ts'
import { conversationOf } from './summary.ts'

type Parts = Omit<RosterParts, 'store'> & { roster: Roster }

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

/** A fork is read after its parent, whose title may make both private. */
function forksLast(a: SessionHeader, b: SessionHeader): number {
  const place = ({ parentSession, createdAt }: SessionHeader) => (parentSession ? createdAt : 0)
  return place(a) - place(b)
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
      for (const { id } of headers.filter((header) => !isSubagent(header)).toSorted(forksLast)) {
        if (archived.has(id)) continue
        listed.set(id, { id, revision: stored.get(id)?.revision, duty: cards.get(id)?.duty })
      }
      return [...listed.values()]
    },
    async read(id, signal) {
      const { header, events } = await roster.read(id, signal)
      return { title: titleOf(events), cwd: header.cwd, messages: conversationOf(events).map(({ text }) => text) }
    },
    isExcluded: (session) => roster.isExcluded(session),
  }
}
