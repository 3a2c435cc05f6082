import type { History } from '@dsh-confer/core/history'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Outbox, Runs } from '@dsh-confer/core/runs'
import type { DeliberationConfig } from './config.ts'
import type { Deliberation } from './wire.ts'

export interface Plugin extends PluginParts<DeliberationConfig> {
  runs: Runs<Deliberation>
  outbox: Outbox<Deliberation>
  history: History
}
