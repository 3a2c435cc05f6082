import { globSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { readManifest, REPO_ROOT } from '@dsh-confer/launcher'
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

interface BundleRow {
  id: string
  name: string
  /** A group's rows. */
  config?: BundleRow[]
}

/** The rows that a bundle inserts into a profile, which are mostly groups. */
export function insertedRows(packageDir: string): BundleRow[] {
  const text = readFileSync(join(packageDir, 'cordis.patch.yml'), 'utf8')
  // The parser warns of the host's `!!js` tag.
  return (parse(text, { logLevel: 'error' }) as { insert: BundleRow[] }[]).flatMap(({ insert }) => insert)
}

/** The rows in a bundle's groups. */
export function mountedRows(packageDir: string): BundleRow[] {
  return insertedRows(packageDir).flatMap((group) => group.config ?? [])
}

/** Imports the source of a module that a package exports, such as `@dsh-confer/deliberation/recent-steps`. */
export function importSource<T>(packageDir: string, module: string): Promise<T> {
  const { name, exports } = readManifest(packageDir)
  const built = exports?.[module.replace(name, '.')]
  if (typeof built !== 'object') throw new Error(`${name} does not export ${module}.`)
  return import(pathToFileURL(join(packageDir, built.default.replace(/^\.\/lib(.+)\.js$/, 'src$1.ts'))).href)
}
