import { resolve } from 'node:path'
import type { Options } from 'tsup'

/** esbuild writes a chunk for every `import()` that it has read, even one in code that it then shakes out. */
export function dropUnusedChunks(entries: string[]): NonNullable<Options['esbuildPlugins']>[number] {
  return {
    name: 'unused-chunks',
    setup(build) {
      build.onEnd((result) => {
        const outputs = result.metafile?.outputs ?? {}
        const files = Object.keys(outputs)
        const used = new Set(files.filter((file) => entries.includes(outputs[file]?.entryPoint ?? '')))
        for (const file of used) for (const { path } of outputs[file]?.imports ?? []) used.add(path)

        const unused = files.filter((file) => !used.has(file))
        for (const file of unused) delete outputs[file]
        result.outputFiles = result.outputFiles?.filter(({ path }) => !unused.some((file) => resolve(file) === path))
      })
    },
  }
}
