import type { Check, CheckKind } from '../checks/types.ts'
import type { Edit } from '../edits/edit.ts'
import { isTest, languageOf, sideFolderOf } from '../edits/paths.ts'
import type { CheckEntry, EditEntry, Entry } from './entries.ts'

/** Where one kind of check stands at the end of a record. */
export interface Standing {
  /** The latest that ran on the project's code. */
  last: (CheckEntry & Entry) | undefined
  /** Those that ran on the code as it is now, oldest first. */
  current: Check[]
  /** The source files that changed after `last`, or at all if there is none. */
  changed: string[]
  /** All that happened after `last` and after those changes. */
  after: Entry[]
}

/** Code in these is often built into, or called from, any other. */
const SHARED_LANGUAGES = new Set(['c', 'rust', 'other'])

/** Without `kind`, checks of all kinds count as one. */
export function standingOf(entries: readonly Entry[], kind?: CheckKind): Standing {
  const counts = (entry: Entry): entry is CheckEntry & Entry =>
    entry.type === 'check' &&
    entry.check.kind === (kind ?? entry.check.kind) &&
    !entry.aside &&
    entry.check.outcome !== 'nothing-ran'
  const last = entries.findLast(counts)
  const outdates = (entry: Entry): entry is EditEntry & Entry => entry.type === 'edit' && bearsOn(entry, kind, last)

  const checkedAt = entries.findLastIndex(counts)
  const changedAt = entries.findLastIndex(outdates)
  return {
    last,
    current: entries
      .slice(changedAt + 1)
      .filter(counts)
      .map(({ check }) => check),
    changed: [
      ...new Set(
        entries
          .slice(checkedAt + 1)
          .filter(outdates)
          .map(({ edit }) => edit.path),
      ),
    ],
    after: entries.slice(Math.max(checkedAt, changedAt) + 1),
  }
}

/** Tests and builds leave docs and examples alone unless they are aimed there, and load no script that is new. */
function mayLoad({ check, directory = '' }: CheckEntry, path: string, how: Edit['how']): boolean {
  if (check.kind === 'tests' && path.endsWith('.d.ts')) return false
  const folder = sideFolderOf(path)
  if (!folder || isTest(path) || `${directory} ${check.command}`.includes(folder)) return true
  return folder === 'scripts' && how !== 'created' && how !== 'deleted'
}

function bearsOn({ edit: { path, how }, effect }: EditEntry, kind: CheckKind | undefined, check?: CheckEntry): boolean {
  if (effect !== 'code') return false
  // What passed still passes without a test file, and a bare name is more likely a leftover than a module.
  if (how === 'deleted' && (isTest(path) || !path.includes('/'))) return false
  if (kind === 'build' && isTest(path)) return false
  if (kind !== 'lint' && kind !== 'types' && check && !mayLoad(check, path, how)) return false
  const language = languageOf(path) ?? 'other'
  const tool = check?.language ?? language
  return tool === language || (kind !== 'lint' && (SHARED_LANGUAGES.has(language) || SHARED_LANGUAGES.has(tool)))
}
