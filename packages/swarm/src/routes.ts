import { liveUpdate, NO_INPUT, RouteError, valueOrRefuse, type Routes } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { viewOfAsk, type Ask } from './asks/ask.ts'
import { draftRoles } from './roles/draft.ts'
import { ROLE_LIMITS } from './roles/roles.ts'
import { isAskable, nameOf, viewOf } from './sessions/entry.ts'
import { recentDecisions } from './suggest/decisions.ts'
import type { Swarm } from './swarm.ts'
import { TOO_LATE } from './tools/ask-result.ts'
import type { Decision, Incoming, RolesView } from './wire.ts'

const BATCH_SIZE = 8
const INCOMING_SHOWN = 100
const SESSIONS_OFFERED = 200

const Id = v.pipe(v.string(), v.nonEmpty(), v.maxLength(200))
const cursor = v.optional(v.pipe(v.string(), v.maxLength(200)))
const Time = v.optional(v.pipe(v.string(), v.maxLength(16), v.digits(), v.transform(Number)))
const Line = v.pipe(v.string(), v.trim())
const RoleCard = v.object({
  sessionId: Id,
  name: v.pipe(Line, v.nonEmpty(), v.maxLength(ROLE_LIMITS.name)),
  duty: v.optional(v.pipe(Line, v.maxLength(ROLE_LIMITS.duty)), ''),
})

const isWaiting = (ask: Ask) => ask.state === 'waiting'

export function serveRoutes(swarm: Swarm, routes: Routes): void {
  serveAsks(swarm, routes)
  serveRoles(swarm, routes)
  routes.get('decisions', NO_INPUT, async () => {
    const { entries } = valueOrRefuse(await swarm.roster.survey({ readingMs: 0 }))
    const names = new Map<string | undefined, string>(
      entries.filter(isAskable).map((entry) => [entry.id, nameOf(entry)]),
    )
    const decisions = valueOrRefuse(recentDecisions(swarm.store))
    return { decisions: decisions.map((decision): Decision => ({ ...decision, pickName: names.get(decision.pick) })) }
  })
  routes.post('index/rebuild', NO_INPUT, async () => ({ index: await swarm.router.rebuild() }))
}

function serveAsks({ book, desk }: Swarm, routes: Routes): void {
  const follow = (asks: Ask[], known?: string) => liveUpdate(asks.map(viewOfAsk), asks.some(isWaiting), known)

  routes.get('call', v.object({ sessionId: Id, callId: Id, since: Time, until: Time, cursor }), (query) =>
    follow(book.ofCall(query.sessionId, query.callId, query), query.cursor),
  )
  routes.get('batch', v.object({ batchId: Id, cursor }), (query) =>
    follow(book.find('batchId', query.batchId, BATCH_SIZE), query.cursor),
  )
  routes.get('incoming', v.object({ sessionId: Id, cursor }), (query) => {
    const asks = book.find('targetSessionId', query.sessionId, INCOMING_SHOWN).filter(({ via }) => via === 'session')
    return liveUpdate(asks.map(incomingOf), asks.some(isWaiting), query.cursor)
  })
  routes.post('withdraw', v.object({ askId: Id }), async ({ askId }) => {
    if (!(await desk.withdraw(askId))) throw new RouteError(409, TOO_LATE.message)
    return {}
  })
}

function incomingOf(ask: Ask): Incoming {
  const { askId, askerId, askerName, question, readOnly, takenAt, answerMessageId } = ask
  return { askId, askerId, askerName, question, readOnly, takenAt, answerMessageId, waiting: isWaiting(ask) }
}

function serveRoles(swarm: Swarm, routes: Routes): void {
  const { roles, roster, router } = swarm

  routes.get('roles', NO_INPUT, async (): Promise<RolesView> => {
    const askable = valueOrRefuse(await roster.survey()).entries.filter(isAskable)
    const titles = new Map(askable.map((entry) => [entry.id, nameOf({ ...entry, roleName: undefined })]))
    const unnamed = askable.filter(({ roleName }) => roleName === undefined)
    return {
      roles: Array.from(roles.all().values(), (role) => ({ ...role, title: titles.get(role.sessionId) })),
      sessions: unnamed.slice(0, SESSIONS_OFFERED).map(viewOf),
      importProblems: roles.importProblems,
    }
  })
  routes.post('roles', RoleCard, async (role) => {
    const { entries } = valueOrRefuse(await roster.survey({ wanted: [role.sessionId], readingMs: 0 }))
    const exists = entries.some(({ id, subagent }) => id === role.sessionId && !subagent)
    if (!exists) throw new RouteError(404, 'There is no such session.')
    if (valueOrRefuse(roles.save(role)) === 'name-taken') throw new RouteError(409, 'Another session has that name.')
    router.changed()
    return {}
  })
  routes.post('roles/remove', v.object({ sessionId: Id }), ({ sessionId }) => {
    valueOrRefuse(roles.remove(sessionId))
    router.changed()
    return {}
  })
  routes.post('roles/draft', NO_INPUT, async () => ({ proposals: valueOrRefuse(await draftRoles(swarm)) }))
}
