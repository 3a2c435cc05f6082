import { linesOf, type ChangedFile, type DiffLine } from '@dsh-confer/core/turn'
import { findQuote } from './find-quote.ts'
import { fingerprintOf } from './fingerprint.ts'
import type { LineClaim, LineFinding } from './types.ts'

/** The least confidence that makes a finding serious, and the least that shows it at all. See docs/benchmarks.md. */
const SERIOUS_FROM = 45
const SHOWN_FROM = 30

/** The lines of a file in the workspace, or nothing if it cannot be read. */
export type ReadLines = (path: string) => Promise<string[] | undefined>

/** Puts each claim on the line where its quote is, and decides how much it weighs. */
export async function checkClaims(claims: LineClaim[], files: ChangedFile[], read: ReadLines): Promise<LineFinding[]> {
  const shown = claims.filter(({ confidence }) => confidence >= SHOWN_FROM)
  return Promise.all(
    shown.map(async (claim) => {
      const finding = graded({ ...claim, ...(await locate(claim, files, read)) })
      return finding.foundIn ? { ...finding, fingerprint: fingerprintOf(finding, await read(finding.path)) } : finding
    }),
  )
}

function graded(finding: Omit<LineFinding, 'severity'>): LineFinding {
  if (finding.confidence < SERIOUS_FROM) return { ...finding, severity: 'possible' }
  return finding.foundIn ? { ...finding, severity: 'serious' } : { ...finding, severity: 'possible', lowered: true }
}

async function locate({ path: written, quote, line }: LineClaim, files: ChangedFile[], read: ReadLines) {
  const inDiff = ({ path, hunks }: ChangedFile) => {
    const place = findQuote(quote, hunks.map(linesOf), line)
    return place && { path, foundIn: 'diff' as const, ...place }
  }
  const named = fileNamed(written, files)
  const path = named?.path ?? written
  const lines = (await read(path))?.map((text, index): DiffLine => ({ sign: ' ', number: index + 1, text }))
  const place = lines && findQuote(quote, [lines], line)
  const inFile = place && { path, foundIn: 'file' as const, ...place }
  const inOwnDiff = named && inDiff(named)
  // Of a line that occurs twice, the reviewer may mean the one that did not change.
  if (inFile?.line === line && inOwnDiff?.line !== line) return inFile
  return inOwnDiff ?? inFile ?? files.map(inDiff).find(Boolean) ?? { path }
}

/** Models write a path with git's `b/`, or as the file's name alone. */
function fileNamed(written: string, files: ChangedFile[]): ChangedFile | undefined {
  const wanted = written.replaceAll('\\', '/').replace(/^\.\//, '')
  const exact = files.find(({ path, oldPath }) => wanted === path || wanted === oldPath)
  return (
    exact ??
    files.find(({ path }) => wanted === `a/${path}` || wanted === `b/${path}`) ??
    files.find(({ path }) => path.endsWith(`/${wanted}`))
  )
}
