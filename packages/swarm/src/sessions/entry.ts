import type { SessionView } from '../wire.ts'
import type { Summary } from './summary.ts'

const NAME_LIMIT = 120

export interface SessionEntry extends Summary {
  id: string
  cwd?: string
  roleName?: string
  duty?: string
  running: boolean
  subagent: boolean
  archived: boolean
  excluded: boolean
}

/** Lower case, one width and one kind of slash, so that a name matches however it was typed. */
export function fold(text: string): string {
  return text
    .normalize('NFKC')
    .toLowerCase()
    .replaceAll(/[\\/]+/g, '/')
    .replaceAll(/\s+/g, ' ')
    .trim()
}

export function folderOf(cwd: string | undefined): string | undefined {
  return cwd?.split(/[\\/]/).findLast((segment) => segment !== '')
}

export function nameOf({ roleName, title, cwd, id }: Pick<SessionEntry, 'roleName' | 'title' | 'cwd' | 'id'>): string {
  return (roleName ?? title ?? folderOf(cwd) ?? id).slice(0, NAME_LIMIT).toWellFormed()
}

/** The Web app keeps an empty session ready in each workspace, which knows nothing. */
export function isListable(entry: SessionEntry): boolean {
  return !entry.excluded && !entry.archived && (entry.messages > 0 || entry.roleName !== undefined)
}

export function isAskable(entry: SessionEntry): boolean {
  return isListable(entry) && !entry.subagent
}

export function activeFirst(a: SessionEntry, b: SessionEntry): number {
  return Number(b.running) - Number(a.running) || b.updatedAt - a.updatedAt
}

export function viewOf(entry: SessionEntry): SessionView {
  const { id, cwd, updatedAt, running, roleName, duty } = entry
  return { sessionId: id, name: nameOf(entry), cwd, updatedAt, running, roleName, duty }
}
