import { plainForm } from '@dsh-confer/core/text'
import { CJK_CHARACTER } from './terms.ts'
import type { RoutableSession, RouteReason } from './types.ts'

type Name = Extract<RouteReason, { name: string }>

export interface Naming {
  reason: Name
  /** The question speaks of it as a session. Otherwise the name may be there by chance, as in a pasted error. */
  meant: boolean
}

/** Lower-case words, each between spaces, so that `includes` respects word boundaries and ignores separators. */
function wordsOf(text: string): string {
  const spaced = plainForm(text).toLowerCase().replace(CJK_CHARACTER, ' $& ')
  return ` ${spaced} `.replace(/[^\p{L}\p{M}\p{N}]+/gu, ' ')
}

const MAX_REMEMBERED_NAMES = 20_000
const rememberedNames = new Map<string, string>()

/** Every question meets the same thousands of names, and splitting them would cost as much as the search. */
function wordsOfName(name: string): string {
  if (rememberedNames.size >= MAX_REMEMBERED_NAMES) rememberedNames.clear()
  const words = rememberedNames.get(name) ?? wordsOf(name)
  rememberedNames.set(name, words)
  return words
}

const CUES_BEFORE = ['ask', 'ask the', '问问', '问一下', '问下', '询问'].map(wordsOf)
const CUES_AFTER = 'session project repo repository directory folder workspace 会话 项目 仓库 目录 工作区'
  .split(' ')
  .map(wordsOf)

/** Two words, or four CJK characters. A shorter name, such as `test`, turns up in questions by chance. */
function isDistinctive(name: string): boolean {
  const words = name.trim().split(' ').length
  const cjkCharacters = name.match(CJK_CHARACTER)?.length ?? 0
  return words - cjkCharacters / 2 >= 2
}

function isCued(question: string, name: string): boolean {
  return (
    CUES_BEFORE.some((cue) => question.includes(cue.trimEnd() + name)) ||
    CUES_AFTER.some((cue) => question.includes(name + cue.trimStart()))
  )
}

function namesOf({ roleName, title, cwd }: RoutableSession): Name[] {
  const names: Name[] = []
  if (roleName) names.push({ kind: 'role', name: roleName })
  if (title) names.push({ kind: 'title', name: title })
  if (cwd) {
    const folder = cwd.split(/[\\/]/).findLast((segment) => segment !== '') ?? cwd
    names.push({ kind: 'directory', name: cwd }, { kind: 'directory', name: folder })
  }
  return names
}

/** The sessions that a question names, by session id. */
export function findNamed(question: string, sessions: readonly RoutableSession[]): Map<string, Naming> {
  const asked = wordsOf(question)
  const isMentioned = ({ kind, name }: Name): boolean => {
    const words = wordsOfName(name)
    if (words === ' ' || !asked.includes(words)) return false
    return kind === 'role' || isDistinctive(words) || isCued(asked, words)
  }
  const mentions = sessions.flatMap((session) => {
    const reason = namesOf(session).find(isMentioned)
    if (!reason) return []
    const words = wordsOfName(reason.name)
    return [{ id: session.id, words, naming: { reason, meant: reason.kind === 'role' || isCued(asked, words) } }]
  })

  // A question about /repos/app/server does not name /repos/app.
  const allWords = [...new Set(mentions.map(({ words }) => words))]
  const isPartOfAnother = (words: string) => allWords.some((other) => other !== words && other.includes(words))
  return new Map(mentions.filter(({ words }) => !isPartOfAnother(words)).map(({ id, naming }) => [id, naming]))
}
