import type { Context } from '@deepseek-ai/cordis'
import { startPlugin } from '@dsh-confer/core/plugin'
import { mountAutoReview } from './auto-review.ts'
import { mountCommand } from './command.ts'
import { Config, type DeliberationConfig } from './config.ts'
import { Journal } from './journal.ts'
import { mountRoutes } from './routes.ts'
import { reportStatus } from './status.ts'
import { mountTool } from './tool.ts'

export const name = 'confer-deliberation'
export const inject = ['llm', 'tools']
export { Config }

export function apply(ctx: Context, config: DeliberationConfig): void {
  const row = { id: 'tool-deliberation', schema: Config, config }
  const parts = startPlugin(ctx, { name: 'deliberation', base: 'dsh-deliberation', row })
  const plugin = { ...parts, journal: new Journal(parts.runtime) }
  mountTool(plugin)
  mountAutoReview(plugin)
  mountCommand(plugin)
  mountRoutes(plugin)
  reportStatus(plugin)
}
