import { keepHistory, switchedOff, type History } from '@dsh-confer/core/history'
import type { PluginParts } from '@dsh-confer/core/plugin'
import type { Runs } from '@dsh-confer/core/runs'
import type { Config } from '../config.ts'
import type { Switches } from '../release/switches.ts'
import type { ReviewRun } from '../store.ts'
import { evalRowOf } from './eval-row.ts'

export function keepReviews(parts: PluginParts<Config> & { runs: Runs<ReviewRun>; switches: Switches }): History {
  const { runtime, settings, switches } = parts
  return keepHistory(parts, {
    whyIdle: () => (settings.get().enabled ? undefined : switchedOff({ en: 'Self-review', zh: '自检' })),
    forgetSession: (sessionId) => switches.forget(sessionId),
    evalRow: (run, ratings) => evalRowOf(runtime.ctx, run, ratings),
  })
}
