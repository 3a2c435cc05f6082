import type { Outcome } from '@dsh-confer/core/outcome'
import type { Database, Store } from '@dsh-confer/core/store'
import { fold } from '../sessions/entry.ts'
import type { Role } from '../wire.ts'

export const ROLE_LIMITS = { name: 40, duty: 200 }

/** Roles from elsewhere. `run` comes before each use, and `problems` says why some are missing. */
export interface RoleImport {
  run(): void
  problems: string[]
}

/** The name and duty that the user gave each session. Names are unique, whatever their case. */
export class Roles {
  readonly imported: RoleImport
  readonly #store: Store

  constructor(store: Store, imported: RoleImport) {
    this.#store = store
    this.imported = imported
  }

  all(): ReadonlyMap<string, Role> {
    this.imported.run()
    const read = this.#store.read(readRoles)
    return new Map((read.ok ? read.value : []).map((role) => [role.sessionId, role]))
  }

  save(role: Role): Promise<Outcome<'saved' | 'name-taken'>> {
    this.imported.run()
    return this.#store.write((database) => saveRole(database, role))
  }

  remove(sessionId: string): Promise<Outcome<void>> {
    this.imported.run()
    return this.#store.write((database) => {
      database.prepare('DELETE FROM roles WHERE sessionId = ?').run(sessionId)
    })
  }
}

export function readRoles(database: Database): Role[] {
  return database.prepare('SELECT sessionId, name, duty FROM roles ORDER BY name').all() as unknown as Role[]
}

export function saveRole(database: Database, { sessionId, name, duty }: Role): 'saved' | 'name-taken' {
  const taken = readRoles(database).some((role) => role.sessionId !== sessionId && fold(role.name) === fold(name))
  if (taken) return 'name-taken'
  database.prepare('INSERT OR REPLACE INTO roles VALUES (?, ?, ?)').run(sessionId, name, duty)
  return 'saved'
}
