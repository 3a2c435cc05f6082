import type { Refusal } from '../wire.ts'
import { fold, folderOf, isAskable, type SessionEntry } from './entry.ts'
import { refusal } from './refusal.ts'
import type { Survey } from './roster.ts'

export type Resolution =
  | { kind: 'one'; session: SessionEntry }
  | { kind: 'refused'; refusal: Refusal; candidates?: SessionEntry[] }

type Matcher = (session: SessionEntry, name: string) => boolean

const CANDIDATES_SHOWN = 8
const SHORTEST_ID_PREFIX = 8
const QUOTES = /^["'`“‘「『《]+|["'`”’」』》]+$/g
const FILLER = /^the |(?: session|\s*的?[会會][话話])$/g

const pathOf = (text: string) => fold(text).replace(/(?<=.)\/$/, '')
const has = (text: string | undefined, name: string) => text !== undefined && fold(text).includes(name)

/** Each of these fits at most one session, however many there are. */
const UNIQUE: Matcher[] = [
  ({ roleName }, name) => roleName !== undefined && fold(roleName) === name,
  ({ id }, name) => fold(id) === name,
]

const HAS_TITLE: Matcher = ({ title }, name) => title !== undefined && fold(title) === name

const BY_NAME: Matcher[] = [
  HAS_TITLE,
  ({ cwd }, name) => cwd !== undefined && pathOf(cwd) === pathOf(name),
  ({ title, roleName, cwd }, name) => has(title, name) || has(roleName, name) || has(folderOf(cwd), name),
  ({ cwd }, name) => has(cwd, pathOf(name)),
  ({ id }, name) => {
    const prefix = name.replace(/^session-/, '')
    return prefix.length >= SHORTEST_ID_PREFIX && id.replace(/^session-/, '').startsWith(prefix)
  },
]

/** The closest kind of match decides. If it fits several sessions, or only one that is barred, nobody is asked. */
export function resolveTarget(target: string, survey: Survey, askerId: string): Resolution {
  const typed = fold(target)
  const bare = typed.replace(FILLER, '').trim().replace(QUOTES, '')
  const firstMatches = (matchers: Matcher[], sessions: SessionEntry[]) =>
    matchers
      .flatMap((matches) => [typed, bare].map((name) => sessions.filter((session) => name && matches(session, name))))
      .find((found) => found.length > 0)

  const [unique] = firstMatches(UNIQUE, survey.entries) ?? []
  if (unique) {
    const isOther = (session: SessionEntry) => isAskable(session) && session.id !== askerId
    const namesakes = firstMatches([HAS_TITLE], survey.entries.filter(isOther)) ?? []
    const meant = [...new Set([unique, ...namesakes])].filter(isOther)
    return meant.length > 1 ? ambiguous(meant) : admit(unique, askerId)
  }
  if (survey.unreadable.includes(target.trim())) {
    return refused(refusal('delivery-failed', 'The host cannot read the log of that session.'))
  }
  if (survey.unread > 0) {
    const message = `${survey.unread} sessions have yet to be read, so a name could fit the wrong one. Try again, or give an id.`
    return refused(refusal('roster-incomplete', message))
  }

  const named = survey.entries.filter(({ messages, roleName }) => messages > 0 || roleName !== undefined)
  const found = firstMatches(BY_NAME, named) ?? []
  const candidates = found.filter((session) => isAskable(session) && session.id !== askerId)
  if (candidates.length > 1) return ambiguous(candidates)
  const only = candidates[0] ?? found.find(({ id }) => id !== askerId) ?? found[0]
  if (only) return admit(only, askerId)
  return refused(
    refusal('target-not-found', 'No session matches. It may have been deleted: list_sessions shows what exists.'),
  )
}

function admit(session: SessionEntry, askerId: string): Resolution {
  if (session.id === askerId) return refused(refusal('self-target', 'That is this session. It cannot ask itself.'))
  if (session.excluded) return refused(refusal('swarm-excluded', 'The user has made that session private.'))
  if (session.subagent) return refused(refusal('subagent-target', 'That is a subagent. Ask the session that owns it.'))
  if (session.archived) return refused(refusal('session-archived', 'That session is archived.'))
  return { kind: 'one', session }
}

function ambiguous(candidates: SessionEntry[]): Resolution {
  const message = `${candidates.length} sessions match, so none was asked. Give the id of the one that is meant.`
  return refused(refusal('target-ambiguous', message), candidates.slice(0, CANDIDATES_SHOWN))
}

function refused(why: Refusal, candidates?: SessionEntry[]): Resolution {
  return { kind: 'refused', refusal: why, candidates }
}
