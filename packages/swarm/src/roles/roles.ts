import { messageOf, type Outcome } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Database, Store } from '@dsh-confer/core/store'
import { fold } from '../sessions/entry.ts'
import type { Role } from '../wire.ts'
import { readCorps } from './corps.ts'

export const ROLE_LIMITS = { name: 40, duty: 200 }

/** The name and duty that the user gave each session. Names are unique, whatever their case. */
export class Roles {
  /** Why some of dsh-advisor-group's roles are missing. */
  readonly importProblems: string[] = []

  readonly #runtime: Runtime
  readonly #store: Store
  #lookedForCorps = false

  constructor(runtime: Runtime, store: Store) {
    this.#runtime = runtime
    this.#store = store
  }

  all(): ReadonlyMap<string, Role> {
    this.#importCorps()
    const read = this.#store.read(readRoles)
    return new Map((read.ok ? read.value : []).map((role) => [role.sessionId, role]))
  }

  save(role: Role): Outcome<'saved' | 'name-taken'> {
    this.#importCorps()
    return this.#store.write((database) => saveRole(database, role))
  }

  remove(sessionId: string): Outcome<void> {
    this.#importCorps()
    return this.#store.write((database) => {
      database.prepare('DELETE FROM roles WHERE sessionId = ?').run(sessionId)
    })
  }

  /** Once for each home, so that a role removed here stays removed. */
  #importCorps(): void {
    if (this.#lookedForCorps) return
    this.#lookedForCorps = true
    const done = this.#store.read((database) => database.prepare("SELECT 1 FROM imports WHERE file = 'corps'").get())
    if (!done.ok || done.value) return
    try {
      const cards = readCorps(this.#runtime.ctx)
      if (cards) this.#store.write((database) => this.#adopt(database, cards))
    } catch (error) {
      this.#reportImport(`The roles in corps.json were not imported: ${messageOf(error)}`)
    }
  }

  #adopt(database: Database, cards: Role[]): void {
    const own = new Set(readRoles(database).map(({ sessionId }) => sessionId))
    for (const card of cards.filter(({ sessionId }) => !own.has(sessionId))) {
      const role = { ...card, name: card.name.slice(0, ROLE_LIMITS.name), duty: card.duty.slice(0, ROLE_LIMITS.duty) }
      if (saveRole(database, role) === 'saved') continue
      this.#reportImport(`The role "${role.name}" in corps.json was not imported: another session has that name.`)
    }
    database.exec("INSERT OR IGNORE INTO imports VALUES ('corps')")
  }

  #reportImport(problem: string): void {
    this.importProblems.push(problem)
    this.#runtime.warn(problem)
  }
}

function readRoles(database: Database): Role[] {
  return database.prepare('SELECT sessionId, name, duty FROM roles ORDER BY name').all() as unknown as Role[]
}

function saveRole(database: Database, { sessionId, name, duty }: Role): 'saved' | 'name-taken' {
  const taken = readRoles(database).some((role) => role.sessionId !== sessionId && fold(role.name) === fold(name))
  if (taken) return 'name-taken'
  database.prepare('INSERT OR REPLACE INTO roles VALUES (?, ?, ?)').run(sessionId, name, duty)
  return 'saved'
}
