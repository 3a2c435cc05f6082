import { execFileSync } from 'node:child_process'
import { join } from 'node:path'
import { REPO_ROOT } from '@dsh-confer/testkit/host'

/** Builds the plugins of an earlier commit in `folder`, and returns their package folders. */
export function buildRelease(commit, plugins, folder) {
  const run = (cwd, file, ...args) => execFileSync(file, args, { cwd, stdio: 'pipe' })
  const archive = join(folder, 'source.tar')
  run(REPO_ROOT, 'git', 'archive', '--output', archive, commit)
  run(folder, 'tar', '-xf', archive)
  const filters = plugins.map((plugin) => `--filter=@dsh-confer/${plugin}`)
  const withDependencies = ['--filter=confer', ...filters.map((filter) => `${filter}...`)]
  run(folder, 'pnpm', 'install', '--frozen-lockfile', '--prefer-offline', ...withDependencies)
  run(folder, 'pnpm', '--config.verify-deps-before-run=false', ...filters, 'run', 'build')
  return plugins.map((plugin) => join(folder, 'packages', plugin))
}
