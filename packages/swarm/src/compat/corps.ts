import { existsSync, readFileSync } from 'node:fs'
import { homePath } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Database, Store } from '@dsh-confer/core/store'
import * as v from 'valibot'
import { readRoles, ROLE_LIMITS, saveRole, type RoleImport } from '../roles/roles.ts'
import type { Role } from '../wire.ts'

const Text = v.pipe(v.string(), v.trim())
const Corps = v.object({
  version: v.literal(1),
  cards: v.record(v.string(), v.object({ name: Text, duty: v.optional(Text, '') })),
})

/** The role cards that dsh-advisor-group saved, if it saved any. The file is never changed. */
function readCorps({ ctx }: Runtime): Role[] | undefined {
  const path = homePath(ctx, 'storages', 'advisor-group', 'corps.json')
  if (!existsSync(path)) return undefined
  const { cards } = v.parse(Corps, JSON.parse(new TextDecoder().decode(readFileSync(path))))
  return Object.entries(cards).flatMap(([sessionId, card]) => (card.name ? [{ sessionId, ...card }] : []))
}

/** Once for each home, so that a role removed here stays removed. */
export function corpsImport(runtime: Runtime, store: Store): RoleImport {
  const problems: string[] = []
  let looked = false

  function report(problem: string): void {
    problems.push(problem)
    runtime.warn(problem)
  }

  function adopt(database: Database, cards: Role[]): void {
    const own = new Set(readRoles(database).map(({ sessionId }) => sessionId))
    for (const card of cards.filter(({ sessionId }) => !own.has(sessionId))) {
      const role = { ...card, name: card.name.slice(0, ROLE_LIMITS.name), duty: card.duty.slice(0, ROLE_LIMITS.duty) }
      if (saveRole(database, role) === 'saved') continue
      report(`The role "${role.name}" in corps.json was not imported: another session has that name.`)
    }
    database.exec("INSERT OR IGNORE INTO imports VALUES ('corps')")
  }

  function run(): void {
    if (looked) return
    const done = store.read((database) => database.prepare("SELECT 1 FROM imports WHERE file = 'corps'").get())
    looked = done.ok
    try {
      const cards = done.ok && !done.value ? readCorps(runtime) : undefined
      if (cards) store.queue((database) => adopt(database, cards))
    } catch (error) {
      report(`The roles in corps.json were not imported: ${messageOf(error)}`)
    }
  }
  return { run, problems }
}
