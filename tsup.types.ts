import { readFileSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Options } from 'tsup'

const { exports } = JSON.parse(readFileSync('package.json', 'utf8')) as { exports: Record<string, { types?: string }> }

/** Shared code is not published. Mapped to its source, its types are inlined as the plugin's own are. */
const paths = Object.fromEntries(['../../shared/core', '../../shared/providers'].flatMap(sourcesOf))

function sourcesOf(folder: string) {
  const shared = JSON.parse(readFileSync(resolve(folder, 'package.json'), 'utf8'))
  return Object.entries<string>(shared.exports).map(([entry, file]) => [
    shared.name + entry.slice(1),
    [resolve(folder, file)],
  ])
}

/** Declarations for the plugin in the working folder. They are slow and only a tarball needs them, so `build` makes none. */
export default {
  entry: Object.values(exports).flatMap(({ types }) =>
    types ? [types.replace(/^\.\/types(.+)\.d\.ts$/, 'src$1.ts')] : [],
  ),
  outDir: 'types',
  format: 'esm',
  clean: true,
  external: [/^@deepseek-ai\//],
  // tsup sets `baseUrl`, which TypeScript 6 deprecates.
  dts: { only: true, compilerOptions: { paths, ignoreDeprecations: '6.0' } },
} satisfies Options
