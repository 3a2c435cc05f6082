import { readFile, realpath, stat } from 'node:fs/promises'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { LARGE_BYTES } from '@dsh-confer/core/turn'
import type { ReadLines } from './findings.ts'

/** A path as the diff has it. A reviewer that has used its tools often gives an absolute one. */
export function pathFrom(cwd: string, path: string): string {
  return relative(cwd, resolve(cwd, path)).replaceAll(sep, '/')
}

/** Reads each file once. A reviewer chooses the paths, so only the workspace and the `changed` files can be read. */
export function lineReader(cwd: string, changed: string[]): ReadLines {
  const known = new Map<string, ReturnType<ReadLines>>()

  async function read(path: string): Promise<string[] | undefined> {
    const file = await realpath(resolve(cwd, path))
    const fromCwd = pathFrom(await realpath(cwd), file)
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
