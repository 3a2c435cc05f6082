import { globSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { readManifest, REPO_ROOT } from '@dsh-confer/testkit/host'
import { parse } from 'yaml'

/** The folder of the meta-package, which carries the four plugins. */
export const META = 'all'

export function packageDirOf(name: string): string {
  return join(REPO_ROOT, 'packages', name)
}

export function publishablePackages(): string[] {
  return globSync('packages/*/package.json', { cwd: REPO_ROOT })
    .map((manifest) => join(REPO_ROOT, dirname(manifest)))
    .filter((folder) => !readManifest(folder).private)
    .toSorted()
}

export function pluginPackages(): string[] {
  return publishablePackages().filter((folder) => basename(folder) !== META)
}

type Patch = { insert: { config: { id: string; name: string }[] }[] }[]

/** The rows in the group that a plugin's bundle mounts. */
export function mountedRows(packageDir: string): { id: string; name: string }[] {
  // The parser warns of the host's `!!js` tag.
  const patch = parse(readFileSync(join(packageDir, 'cordis.patch.yml'), 'utf8'), { logLevel: 'error' }) as Patch
  return patch.flatMap(({ insert }) => insert).flatMap((group) => group.config)
}
