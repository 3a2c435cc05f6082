import { mkdtempSync, realpathSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

/** A new directory, by its real path: the host resolves links, and on macOS the temp folder is one. */
export function tempDir(): string {
  return realpathSync(mkdtempSync(join(tmpdir(), 'confer-')))
}

export function removeDir(path: string): void {
  rmSync(path, { recursive: true, force: true, maxRetries: 5 })
}
