import { readFile, realpath, stat } from 'node:fs/promises'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { LARGE_BYTES } from '@dsh-confer/core/turn'
import type { ReadLines } from './findings.ts'

/** Reads each file once. A reviewer chooses the paths, so only the workspace and the `changed` files can be read. */
export function lineReader(cwd: string, changed: string[]): ReadLines {
  const known = new Map<string, ReturnType<ReadLines>>()

  async function read(path: string): Promise<string[] | undefined> {
    const file = await realpath(resolve(cwd, path))
    const fromCwd = relative(await realpath(cwd), file).replaceAll(sep, '/')
    const isOutside = fromCwd.startsWith('../') || isAbsolute(fromCwd)
    if (isOutside && !changed.includes(fromCwd)) return undefined
    const stats = await stat(file)
    return stats.isFile() && stats.size <= LARGE_BYTES ? (await readFile(file, 'utf8')).split(/\r?\n/) : undefined
  }

  return (path) => {
    const lines = known.get(path) ?? read(path).catch(() => undefined)
    known.set(path, lines)
    return lines
  }
}
