import { parsePatch, structuredPatch, type StructuredPatch, type StructuredPatchHunk } from 'diff'
import { kindOf } from './file-kind.ts'
import type { ChangedFile, DiffLine, FileKind, Hunk } from './types.ts'

const NO_FILE = '/dev/null'
/** Comparing blocks the host. */
const COMPARE_MS = 100
const SUBMODULE_LINE = /^[+-]Subproject commit [\da-f]{40,64}$/

/** Reads a unified diff, such as git prints. Throws if it is malformed. */
export function parseDiff(text: string): ChangedFile[] {
  const files = parsePatch(text).flatMap((patch) => (patch.oldFileName && patch.newFileName ? [fromPatch(patch)] : []))
  // The parser drops what follows a hunk's numbers.
  const headings = `\n${text}`.matchAll(/\n@@ [^@]+@@(.*)/g)
  for (const hunk of files.flatMap(({ hunks }) => hunks)) hunk.heading = headings.next().value?.[1]?.trim() || undefined
  return files
}

/** Compares two versions of a file. `undefined` is a file that does not exist. */
export function changeOf(path: string, before: string | undefined, after: string | undefined): ChangedFile | undefined {
  if (before === after) return undefined
  const status = statusOf(before !== undefined, after !== undefined)
  if (before?.includes('\0') || after?.includes('\0')) return unreadFile(path, status, 'binary')
  const options = { context: 3, stripTrailingCr: true, timeout: COMPARE_MS }
  const patch = structuredPatch(path, path, before ?? '', after ?? '', '', '', options)
  return patch ? { path, status, ...contentOf(path, patch.hunks) } : unreadFile(path, status, 'large')
}

export function unreadFile(path: string, status: ChangedFile['status'], kind: FileKind): ChangedFile {
  return { path, status, kind, added: 0, deleted: 0, hunks: [] }
}

export function statusOf(existed: boolean, exists: boolean): ChangedFile['status'] {
  if (existed && exists) return 'modified'
  return exists ? 'added' : 'deleted'
}

export function linesOf({ newStart, lines }: Hunk): DiffLine[] {
  let next = newStart
  return lines.map((line) => {
    const sign = line[0] as DiffLine['sign']
    return { sign, number: sign === '-' ? next : next++, text: line.slice(1) }
  })
}

/** A file's hunks for a prompt. Each line that is in the file now has its number there. */
export function numberedDiff({ hunks }: Pick<ChangedFile, 'hunks'>): string {
  const written = ({ sign, number, text }: DiffLine) =>
    `${String(sign === '-' ? '' : number).padStart(5)} ${sign}${text}`
  return hunks.map((hunk) => [`@@ ${hunk.heading ?? ''}`.trim(), ...linesOf(hunk).map(written)].join('\n')).join('\n')
}

function fromPatch(patch: StructuredPatch): ChangedFile {
  const { oldFileName = NO_FILE, newFileName = NO_FILE, oldMode, newMode } = patch
  const oldPath = oldFileName.replace(/^a\//, '')
  const path = newFileName === NO_FILE ? oldPath : newFileName.replace(/^b\//, '')
  const status = statusOf(!patch.isCreate && oldFileName !== NO_FILE, !patch.isDelete && newFileName !== NO_FILE)
  return {
    ...(patch.isBinary ? unreadFile(path, status, 'binary') : { path, status, ...contentOf(path, patch.hunks) }),
    ...(patch.isRename && { status: 'renamed', oldPath }),
    ...(oldMode && newMode && { modes: { before: oldMode, after: newMode } }),
  }
}

function contentOf(path: string, parsed: StructuredPatchHunk[]): Omit<ChangedFile, 'path' | 'status'> {
  const hunks = parsed.map(({ oldStart, newStart, lines }) => ({
    oldStart,
    newStart,
    lines: lines.filter((line) => !line.startsWith('\\')).map((line) => line.replace(/\r$/, '') || ' '),
  }))
  const lines = hunks.flatMap((hunk) => hunk.lines)
  const count = (sign: string) => lines.filter((line) => line.startsWith(sign)).length
  const isSubmodule = lines.length > 0 && lines.every((line) => SUBMODULE_LINE.test(line))
  return { kind: isSubmodule ? 'submodule' : kindOf(path, hunks), added: count('+'), deleted: count('-'), hunks }
}
