import { mkdtemp, rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'

export const SCRATCH_PREFIX = 'confer-changes-'

/** A folder that only this user can read. */
export function makeScratch(): Promise<string> {
  return mkdtemp(join(tmpdir(), SCRATCH_PREFIX))
}

/** A git that was just killed may still be writing there. */
export function removeScratch(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 })
}
