import { join } from 'node:path'
import { readManifest, removeDir, REPO_ROOT } from '@dsh-confer/launcher'
import { execa } from 'execa'

/** Builds the code, and the declarations that only a release needs. */
export async function buildForRelease(packageDirs: string[]): Promise<void> {
  // Cached declarations are restored over what is there.
  for (const packageDir of packageDirs) removeDir(join(packageDir, 'types'))
  const filters = packageDirs.map((packageDir) => `--filter=${readManifest(packageDir).name}`)
  await execa('turbo', ['run', 'build', 'types', '--concurrency=2', '--output-logs=errors-only', ...filters], {
    cwd: REPO_ROOT,
    preferLocal: true,
    env: { TURBO_TELEMETRY_DISABLED: '1' },
  })
}
