import { createHash } from 'node:crypto'
import { existsSync, mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Settings } from '../ask.ts'
import { attempt, type Attempt, type MethodName, METHODS } from './methods.ts'
import type { Row } from './rows.ts'

const REVIEW_SOURCE = join(import.meta.dirname, '../../packages/self-review/src/review')

/** A saved attempt is reused only while the code that made it is the same. */
function codeOf(method: MethodName): string {
  const files = method === 'review' ? readdirSync(REVIEW_SOURCE).toSorted() : []
  return [METHODS[method], ...files.map((file) => readFileSync(join(REVIEW_SOURCE, file), 'utf8'))].join()
}

/** Makes attempts, and keeps each in a file of its own, so that a run can be cut anywhere and resumed. */
export function resumable(folder: string, settings: Settings) {
  mkdirSync(folder, { recursive: true })
  const code = { review: codeOf('review'), baseline: codeOf('baseline') }

  return async (method: MethodName, row: Row): Promise<Attempt> => {
    const { apiKey: _apiKey, ...conditions } = settings
    const key = createHash('sha256')
      .update(JSON.stringify([code[method], conditions, row]))
      .digest('hex')
    const file = join(folder, `${method}-${key.slice(0, 16)}.json`)
    if (existsSync(file)) return JSON.parse(readFileSync(file, 'utf8')) as Attempt

    const made = await attempt(method, row, settings)
    // A server's error may pass, so the next run tries that row again.
    if ('unchecked' in made && made.unchecked === 'error') return made
    writeFileSync(`${file}.part`, JSON.stringify({ id: row.id, ...made }, undefined, 2))
    renameSync(`${file}.part`, file)
    return made
  }
}
