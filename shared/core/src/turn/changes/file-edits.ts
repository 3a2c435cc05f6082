import { readFile, stat } from 'node:fs/promises'
import { isAbsolute, relative, resolve, sep } from 'node:path'
import { changeOf, statusOf, unreadFile } from './diff.ts'
import { LARGE_BYTES } from './file-kind.ts'
import type { ChangedFile } from './types.ts'

/** `text` is missing for a large file. */
type Version = { stamp: string; text?: string } | undefined

export type FileVersions = ReadonlyMap<string, Version>

/** What is known of changes without git: the files in a directory that the file tools have written. */
export class FileEdits {
  readonly #cwd: string
  readonly #originals = new Map<string, Version>()
  readonly #latest = new Map<string, Version>()

  constructor(cwd: string) {
    this.#cwd = cwd
  }

  /** Call it before the file is written. */
  async note(written: string): Promise<void> {
    const path = relative(this.#cwd, resolve(this.#cwd, written)).replaceAll(sep, '/')
    if (path.startsWith('../') || isAbsolute(path) || this.#originals.has(path)) return
    this.#originals.set(path, await this.#read(path))
  }

  async snapshot(): Promise<FileVersions> {
    for (const path of this.#originals.keys()) this.#latest.set(path, await this.#read(path))
    return new Map(this.#latest)
  }

  /** A file that `before` does not have yet is compared with its original. */
  compare(before: FileVersions, after: FileVersions): ChangedFile[] {
    return [...after].flatMap(([path, now]) => {
      const old = (before.has(path) ? before : this.#originals).get(path)
      if (old?.stamp === now?.stamp) return []
      const isLarge = [old, now].some((version) => version && version.text === undefined)
      return (isLarge ? unreadFile(path, statusOf(!!old, !!now), 'large') : changeOf(path, old?.text, now?.text)) ?? []
    })
  }

  async #read(path: string): Promise<Version> {
    const file = resolve(this.#cwd, path)
    const stats = await stat(file).catch(() => undefined)
    if (!stats?.isFile()) return undefined
    const stamp = `${stats.ino} ${stats.size} ${stats.ctimeMs}`
    const known = this.#latest.get(path)
    if (known?.stamp === stamp) return known
    return { stamp, text: stats.size > LARGE_BYTES ? undefined : await readFile(file, 'utf8').catch(() => undefined) }
  }
}
