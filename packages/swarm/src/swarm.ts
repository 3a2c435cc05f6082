import type { Runtime } from '@dsh-confer/core/plugin'
import type { Settings } from '@dsh-confer/core/settings'
import type { Store } from '@dsh-confer/core/store'
import { AskBook } from './asks/book.ts'
import { Desk } from './asks/desk.ts'
import type { SwarmConfig } from './config.ts'
import { Roles } from './roles/roles.ts'
import type { Router } from './routing/index.ts'
import { keepIndexed } from './sessions/indexing.ts'
import { Roster } from './sessions/roster.ts'
import { storeLayout } from './store.ts'

const HOUR_MS = 3_600_000

/** The parts that tools and routes work with. */
export interface Swarm {
  runtime: Runtime
  settings: Settings<SwarmConfig>
  store: Store
  roles: Roles
  roster: Roster
  book: AskBook
  desk: Desk
  router: Router
}

export function assembleSwarm(runtime: Runtime, settings: Settings<SwarmConfig>): Swarm {
  const expiredBefore = () => Date.now() - settings.get().resultTtlHours * HOUR_MS

  const store = runtime.openStore(storeLayout(expiredBefore))
  const roles = new Roles(runtime, store)
  const roster = new Roster({ runtime, settings, store, roles })
  const book = new AskBook(store, expiredBefore)
  const desk = new Desk({ runtime, settings, book })
  const router = keepIndexed({ runtime, settings, roles, roster })
  return { runtime, settings, store, roles, roster, book, desk, router }
}
