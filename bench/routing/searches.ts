import type { RouteResult } from '../../packages/swarm/src/routing/index.ts'
import type { Dataset } from './dataset.ts'
import { syncFully, withRouter } from './with-router.ts'

export interface Searched {
  query: Dataset['queries'][number]
  amongAll: RouteResult
  /** With the right session removed. */
  amongOthers: RouteResult
}

/** What the shipped router finds for each query. */
export function searchAll({ sessions, queries }: Dataset): Promise<Searched[]> {
  const byId = new Map(sessions.map((session) => [session.id, session]))
  const source = {
    list: async () => sessions.map(({ id }) => ({ id })),
    async read(id: string) {
      const { title, cwd, messages = [] } = byId.get(id) ?? {}
      return { title, cwd, messages: messages.map(({ text }) => ({ origin: 'conversation' as const, text })) }
    },
  }
  return withRouter(source, async (router) => {
    await syncFully(router)
    const searched: Searched[] = []
    for (const query of queries) {
      const request = { question: query.text, phrasings: query.phrasings, limit: 3 }
      const amongAll = await router.route({ ...request, sessions })
      const amongOthers = await router.route({
        ...request,
        sessions: sessions.filter(({ id }) => id !== query.sessionId),
      })
      if (amongAll.index.state === 'failed') throw new Error(amongAll.index.cause)
      searched.push({ query, amongAll, amongOthers })
    }
    return searched
  })
}
