import { createHash } from 'node:crypto'
import { copyFileSync, mkdirSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { packPackage, removeDir, tempDir } from '@dsh-confer/launcher'
import type { ProfileRef } from './profile.ts'

const storedIn = ({ home, profile }: ProfileRef, name: string) => join(home, 'confer-tarballs', profile, name)

async function packInto(folder: string, packageDir: string): Promise<string> {
  const scratch = tempDir()
  try {
    const packed = await packPackage(packageDir, scratch)
    // A name that changes with the content, so that pnpm cannot mistake a rebuilt plugin for the installed one.
    const digest = createHash('sha256').update(readFileSync(packed)).digest('hex')
    const tarball = join(folder, `${basename(packed, '.tgz')}-${digest.slice(0, 12)}.tgz`)
    mkdirSync(folder, { recursive: true })
    copyFileSync(packed, tarball)
    return tarball
  } finally {
    removeDir(scratch)
  }
}

/**
 * Packs built plugins into the DSH home and hands the tarballs to `add`. They stay there, because pnpm reads them
 * again whenever the profile changes. Each plugin's older tarballs are deleted once `add` has succeeded.
 */
export async function installTarballs(
  target: ProfileRef,
  packageDirs: string[],
  add: (tarballs: string[]) => Promise<void>,
): Promise<void> {
  const folderOf = (packageDir: string) => storedIn(target, basename(packageDir))
  const tarballs = await Promise.all(packageDirs.map((packageDir) => packInto(folderOf(packageDir), packageDir)))
  await add(tarballs)
  const stored = packageDirs.map(folderOf).flatMap((folder) => readdirSync(folder).map((name) => join(folder, name)))
  for (const outdated of stored.filter((path) => !tarballs.includes(path))) rmSync(outdated)
}

export function deleteTarballs(target: ProfileRef, names: string[]): void {
  for (const name of names) removeDir(storedIn(target, name))
}
