import { readFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { execa } from 'execa'

export const REPO_ROOT = resolve(import.meta.dirname, '../../..')

interface Manifest {
  name: string
  private?: boolean
  exports?: Record<string, string | { default: string }>
  scripts?: Record<string, string>
}

export function readManifest(packageDir: string): Manifest {
  return JSON.parse(readFileSync(join(packageDir, 'package.json'), 'utf8')) as Manifest
}

/**
 * Brings each package's `lib/` up to date. Inside a turbo task it does nothing: the pipeline has built them,
 * and another suite may be packing them right now.
 */
export async function buildPackages(packageDirs: string[]): Promise<void> {
  const filters = packageDirs
    .map(readManifest)
    .filter((manifest) => manifest.scripts?.build)
    .map((manifest) => `--filter=${manifest.name}`)
  if (process.env.TURBO_HASH || filters.length === 0) return
  await execa('turbo', ['run', 'build', '--output-logs=errors-only', ...filters], {
    cwd: REPO_ROOT,
    preferLocal: true,
    env: { TURBO_TELEMETRY_DISABLED: '1' },
  })
}

/** Packs a built package as it would be published, and returns the tarball's path. Writes only to `destination`. */
export async function packPackage(packageDir: string, destination: string): Promise<string> {
  const tarball = join(destination, `${readManifest(packageDir).name.replace('@', '').replace('/', '-')}-%v.tgz`)
  const { stdout } = await execa('pnpm', ['pack', '--json', '--out', tarball], { cwd: packageDir })
  return resolve(packageDir, (JSON.parse(stdout) as { filename: string }).filename)
}
