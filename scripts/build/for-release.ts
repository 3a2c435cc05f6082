import { join } from 'node:path'
import { readManifest, removeDir, REPO_ROOT } from '@dsh-confer/launcher'
import { execa } from 'execa'

/** Builds code afresh into empty folders: turbo caches, and restores, whatever an earlier build has left there. */
export async function buildForRelease(packageDirs: string[]): Promise<void> {
  for (const packageDir of packageDirs) {
    for (const output of ['lib', 'types']) removeDir(join(packageDir, output))
  }
  const filters = packageDirs.map((packageDir) => `--filter=${readManifest(packageDir).name}`)
  const turbo = (...args: string[]) =>
    execa('turbo', ['run', ...args, '--concurrency=2', '--output-logs=errors-only', ...filters], {
      cwd: REPO_ROOT,
      preferLocal: true,
      env: { TURBO_TELEMETRY_DISABLED: '1' },
    })
  await turbo('build', '--force')
  await turbo('types')
}
