import type { History } from '@dsh-confer/core/history'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Outbox, Runs } from '@dsh-confer/core/runs'
import type { Router } from '@dsh-confer/providers'
import type { Config } from './config/config.ts'
import type { Quota } from './store/quota.ts'
import type { AdvisorRun } from './wire.ts'

export interface Plugin extends PluginParts<Config> {
  runs: Runs<AdvisorRun>
  outbox: Outbox<AdvisorRun>
  quota: Quota
  history: History
  router: Router
}
