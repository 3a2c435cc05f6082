import { linesOf, type ChangedFile, type Hunk } from '@dsh-confer/core/turn'
import { fencedDiff } from './prompt.ts'
import type { Skipped } from './types.ts'

/** A change smaller than this is not split: a reviewer who sees all of it finds what one file does to another. */
const SPLIT_FROM_CHARS = 40_000
const PIECE_LINES = 200
const PROSE = /\.(?:mdx?|rst|txt|adoc|svg|csv|snap|po)$/i

export interface Split {
  /** What each branch reviews. */
  shares: ChangedFile[][]
  skipped: Skipped[]
}

interface Share {
  files: ChangedFile[]
  chars: number
}

/** Deals a change out to branches, by file and with neighbours together. Prose is the first to be left out. */
export function splitChange(files: ChangedFile[], limits: { branches: number; charsEach: number }): Split {
  const skipped: Skipped[] = files.flatMap(({ path, kind }) => (kind === 'text' ? [] : [{ path, reason: kind }]))
  const texts = files.filter(({ kind }) => kind === 'text')
  const ordered = texts.toSorted((a, b) => Number(PROSE.test(a.path)) - Number(PROSE.test(b.path)))
  const pieces = ordered
    .flatMap((file) => piecesOf(file, limits.charsEach))
    .map((file) => ({ file, chars: sizeOf(file) }))

  const total = pieces.reduce((sum, { chars }) => sum + chars, 0)
  const even = Math.min(limits.charsEach, Math.max(SPLIT_FROM_CHARS, total / limits.branches))
  const shares: Share[] = Array.from({ length: limits.branches }, () => ({ files: [], chars: 0 }))
  const leftOut = new Set<string>()
  for (const { file, chars } of pieces) {
    const roomy = shares.filter((share) => share.chars + chars <= limits.charsEach)
    const share = roomy.find((each) => each.chars < even) ?? roomy[0]
    if (!share) leftOut.add(file.path)
    else {
      share.files.push(file)
      share.chars += chars
    }
  }

  const sent = new Set(shares.flatMap((share) => share.files.map(({ path }) => path)))
  for (const path of leftOut) skipped.push({ path, reason: 'over-limit', ...(sent.has(path) && { partly: true }) })
  return { shares: shares.map((share) => share.files).filter((share) => share.length > 0), skipped }
}

const sizeOf = (file: ChangedFile) => fencedDiff(file).length

/** A file that is too much for one branch goes out in pieces. */
function piecesOf(file: ChangedFile, limit: number): ChangedFile[] {
  if (sizeOf(file) <= limit) return [file]
  return file.hunks.flatMap(shorterHunks).map((hunk) => ({ ...file, hunks: [hunk] }))
}

function shorterHunks(hunk: Hunk): Hunk[] {
  const starts = linesOf(hunk).filter((_, index) => index % PIECE_LINES === 0)
  return starts.map(({ number }, piece) => ({
    ...hunk,
    newStart: number,
    lines: hunk.lines.slice(piece * PIECE_LINES, (piece + 1) * PIECE_LINES),
  }))
}
