/**
 * Has bounded child agents review a change, audit the Primary's work, or look for another way. No child can write, each
 * has a deadline and obeys Stop, and what comes back is findings whose quotes code has looked for.
 */

import type { Context } from '@deepseek-ai/cordis'
import { keepHistory } from '@dsh-confer/core/history'
import { registerCommand } from '@dsh-confer/core/host'
import { startPlugin } from '@dsh-confer/core/plugin'
import { Outbox, Runs } from '@dsh-confer/core/runs'
import { watchChanges } from '@dsh-confer/core/turn'
import { Config, type DeliberationConfig } from './config.ts'
import type { Plugin } from './plugin.ts'
import { mountAutoReview } from './reviews/automatic.ts'
import { postReviews } from './reviews/post.ts'
import { reportOf } from './reviews/report.ts'
import { serveRoutes } from './routes.ts'
import { needs, reportStatus, scores, whyIdle } from './status.ts'
import { LAYOUT } from './store.ts'
import { deliberateCommand } from './tools/command.ts'
import { mountTool } from './tools/deliberate.ts'

export const name = 'confer-deliberation'
export const inject = ['llm', 'tools']
export { Config }

export function apply(ctx: Context, config: DeliberationConfig): void {
  const row = { id: 'tool-deliberation', schema: Config, config }
  const parts = startPlugin(ctx, { name: 'deliberation', base: 'dsh-deliberation', row, needs, scores })
  const runs = new Runs(parts.runtime, { ...LAYOUT, report: reportOf })
  const outbox = new Outbox(parts.runtime, runs, { post: postReviews, runIdsOf: ({ runId }) => runId })
  const plugin: Plugin = {
    ...parts,
    runs,
    outbox,
    history: keepHistory({ ...parts, runs }, { whyIdle: () => whyIdle(parts.settings.get()) }),
  }
  watchChanges(parts.runtime, () => parts.settings.get().autoReview.enabled)
  mountTool(plugin)
  mountAutoReview(plugin)
  registerCommand(ctx, deliberateCommand(plugin))
  serveRoutes(plugin)
  reportStatus(plugin)
}
