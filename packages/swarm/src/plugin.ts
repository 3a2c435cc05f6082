import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Runs } from '@dsh-confer/core/runs'
import type { Ask } from './asks/ask.ts'
import type { Dispatcher } from './asks/dispatcher.ts'
import type { SwarmConfig } from './config.ts'
import type { PrivateSessions } from './privacy/private-sessions.ts'
import type { Roles } from './roles/roles.ts'
import type { Router } from './routing/index.ts'
import type { Roster } from './sessions/roster.ts'

/** The parts that tools, hints and routes work with. */
export interface Plugin extends PluginParts<SwarmConfig> {
  runs: Runs<Ask>
  dispatcher: Dispatcher
  privateSessions: PrivateSessions
  roles: Roles
  roster: Roster
  router: Router
}
