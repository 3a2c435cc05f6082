import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Store } from '@dsh-confer/core/store'
import type { Router } from '@dsh-confer/providers'
import type { Config } from '../config/config.ts'
import type { Archive } from '../store/archive.ts'
import type { Quota } from '../store/quota.ts'
import type { Runner } from './runner.ts'

/** The parts that the tools, the command and the routes share. */
export interface Desk extends PluginParts<Config> {
  store: Store
  archive: Archive
  quota: Quota
  router: Router
  runner: Runner
}
