import { findInherited, runsOfCard } from '@dsh-confer/core/runs'
import {
  CardQuery,
  Cursor,
  Id,
  liveUpdate,
  NO_INPUT,
  RouteError,
  SessionQuery,
  valueOrRefuse,
} from '@dsh-confer/core/web'
import * as v from 'valibot'
import { viewOfAsk, type Ask } from './asks/ask.ts'
import { hasBeenPosted } from './asks/inbox.ts'
import type { Plugin } from './plugin.ts'
import { privacyView } from './privacy/view.ts'
import { draftRoles } from './roles/draft.ts'
import { ROLE_LIMITS } from './roles/roles.ts'
import { isAskable, nameOf, viewOf } from './sessions/entry.ts'
import { recentDecisions } from './suggest/decisions.ts'
import { TOO_LATE } from './tools/ask-result.ts'
import type { Decision, Incoming, RolesView } from './wire.ts'

const INCOMING_SHOWN = 100
const SESSIONS_OFFERED = 200
/** An idle asker takes its answer within this time. A busy one's card looks again when its Turn ends. */
const POSTING_MS = 5000

const NO_SUCH_SESSION = { en: 'There is no such session.', zh: '没有这个会话。' }

const Line = v.pipe(v.string(), v.trim())
const RoleCard = v.object({
  sessionId: Id,
  name: v.pipe(Line, v.nonEmpty(), v.maxLength(ROLE_LIMITS.name)),
  duty: v.optional(v.pipe(Line, v.maxLength(ROLE_LIMITS.duty)), ''),
})

const isRunning = (ask: Ask) => ask.state === 'running'
const isBeingPosted = ({ delivery, lastAt }: Ask) => delivery === 'due' && Date.now() - lastAt < POSTING_MS

export function serveRoutes(plugin: Plugin): void {
  const { routes } = plugin
  serveAsks(plugin)
  serveRoles(plugin)
  servePrivacy(plugin)
  routes.get('decisions', NO_INPUT, async () => {
    const { entries } = valueOrRefuse(await plugin.roster.survey({ readingMs: 0 }))
    const names = new Map<string | undefined, string>(
      entries.filter(isAskable).map((entry) => [entry.id, nameOf(entry)]),
    )
    const decisions = valueOrRefuse(recentDecisions(plugin.runs.store))
    return { decisions: decisions.map((decision): Decision => ({ ...decision, pickName: names.get(decision.pick) })) }
  })
  routes.post('index/rebuild', NO_INPUT, async () => ({ index: await plugin.router.rebuild() }))
}

function serveAsks({ runtime, routes, runs, dispatcher }: Plugin): void {
  function follow(stored: Ask[], known?: string) {
    const asks = stored.map((ask): Ask =>
      ask.delivery === 'due' && !isRunning(ask) && hasBeenPosted(runtime, ask)
        ? { ...ask, delivery: 'delivered' }
        : ask,
    )
    return liveUpdate(asks.map(viewOfAsk), asks.some(isRunning) || asks.some(isBeingPosted), known)
  }

  routes.get('call', CardQuery, async (card) => follow(await runsOfCard(runtime.ctx, runs, card), card.cursor))
  routes.get('batch', v.object({ batchId: Id, cursor: Cursor }), ({ batchId, cursor }) =>
    follow(runs.find({ batchId }), cursor),
  )
  routes.get('incoming', SessionQuery, async ({ sessionId, cursor }) => {
    const find = (id: string) => runs.find({ targetSessionId: id, via: 'session' }, { limit: INCOMING_SHOWN })
    // A fork has the answers of its parent, and none of its open questions.
    const inherited = await findInherited(runtime.ctx, sessionId, find)
    const asks = inherited.filter((ask) => ask.targetSessionId === sessionId || !isRunning(ask))
    return liveUpdate(asks.map(incomingOf), asks.some(isRunning), cursor)
  })
  routes.post('withdraw', v.object({ askId: Id }), async ({ askId }) => {
    if (!(await dispatcher.withdraw(askId, 'user')))
      throw new RouteError(409, { en: TOO_LATE.message, zh: '只有排队中的问题才能撤回。' })
    return {}
  })
}

function incomingOf(ask: Ask): Incoming {
  const { id: askId, sessionId: askerId, askerName, question, readOnly, takenAt, answerMessageId } = ask
  return { askId, askerId, askerName, question, readOnly, takenAt, answerMessageId, waiting: isRunning(ask) }
}

function serveRoles(plugin: Plugin): void {
  const { routes, roles, roster, router } = plugin

  routes.get('roles', NO_INPUT, async (): Promise<RolesView> => {
    const askable = valueOrRefuse(await roster.survey()).entries.filter(isAskable)
    const titles = new Map(askable.map((entry) => [entry.id, nameOf({ ...entry, roleName: undefined })]))
    const unnamed = askable.filter(({ roleName }) => roleName === undefined)
    return {
      roles: Array.from(roles.all().values(), (role) => ({ ...role, title: titles.get(role.sessionId) })),
      sessions: unnamed.slice(0, SESSIONS_OFFERED).map(viewOf),
      importProblems: roles.imported.problems,
    }
  })
  routes.post('roles', RoleCard, async (role) => {
    const { entries } = valueOrRefuse(await roster.survey({ wanted: [role.sessionId], readingMs: 0 }))
    const exists = entries.some(({ id, subagent }) => id === role.sessionId && !subagent)
    if (!exists) throw new RouteError(404, NO_SUCH_SESSION)
    if (valueOrRefuse(await roles.save(role)) === 'name-taken')
      throw new RouteError(409, 'Another session has that name.')
    router.changed()
    return {}
  })
  routes.post('roles/remove', v.object({ sessionId: Id }), async ({ sessionId }) => {
    valueOrRefuse(await roles.remove(sessionId))
    router.changed()
    return {}
  })
  routes.post('roles/draft', NO_INPUT, async () => ({ proposals: valueOrRefuse(await draftRoles(plugin)) }))
}

function servePrivacy(plugin: Plugin): void {
  const { routes, roster, privateSessions } = plugin

  routes.get('private', NO_INPUT, () => privacyView(plugin))
  routes.post('private', v.object({ sessionId: Id, private: v.boolean() }), async (choice) => {
    const { entries } = valueOrRefuse(await roster.survey({ wanted: [choice.sessionId], readingMs: 0 }))
    if (!entries.some(({ id }) => id === choice.sessionId)) throw new RouteError(404, NO_SUCH_SESSION)
    valueOrRefuse(await privateSessions.set(choice.sessionId, choice.private))
    return {}
  })
  routes.post('private/release', v.object({ word: v.string() }), async ({ word }) => {
    valueOrRefuse(await privateSessions.release(word))
    return {}
  })
}
