import { crc32 } from 'node:zlib'
import type { Fingerprint, LineFinding } from './types.ts'

/** A fix often goes beside the quoted line, and leaves that as it is. */
const LINES_AROUND = 2

export function fingerprintOf({ line, excerpt = [] }: LineFinding, file: string[] = []): Fingerprint {
  const lines = excerpt.filter(({ quoted, sign }) => quoted && sign !== '-').length
  return { lines, digest: digestAt(file, line, lines) }
}

/** The line that a finding is on now, if its lines are still in the file as they were. */
export function currentLine({ line, fingerprint }: LineFinding, file: string[] = []): number | undefined {
  if (!fingerprint) return line
  const isAt = (at: number) =>
    at >= 1 && at <= file.length + 1 && digestAt(file, at, fingerprint.lines) === fingerprint.digest
  for (let distance = 0; distance <= Math.max(line, file.length); distance++) {
    const moved = [line + distance, line - distance].find(isAt)
    if (moved !== undefined) return moved
  }
  return undefined
}

function digestAt(file: string[], line: number, lines: number): number {
  return crc32(file.slice(Math.max(0, line - 1 - LINES_AROUND), line - 1 + lines + LINES_AROUND).join('\n'))
}
