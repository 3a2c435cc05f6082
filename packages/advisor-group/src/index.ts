/**
 * Puts a question to other models, and gives the Primary their head count, agreement and dissent. Advisors see only
 * what they are sent or read with their tools, masked. A consultation can be stopped, and resumed even after a crash.
 */

import type { Context } from '@deepseek-ai/cordis'
import { registerCommand } from '@dsh-confer/core/host'
import { registerTool, startPlugin } from '@dsh-confer/core/plugin'
import { Outbox, Runs } from '@dsh-confer/core/runs'
import { Router } from '@dsh-confer/providers'
import { serveConfig } from './compat/config-route.ts'
import { earlierCount } from './compat/daily-guard.ts'
import { openEarlierSessions } from './compat/event-types.ts'
import { serveEarlierViews } from './compat/view-routes.ts'
import { Config } from './config/config.ts'
import { postSyntheses } from './consultation/post.ts'
import { keepConsultations, reportOf } from './history.ts'
import type { Plugin } from './plugin.ts'
import { serveAsking } from './routes/asking.ts'
import { serveCard } from './routes/card.ts'
import { serveControls } from './routes/controls.ts'
import { servePast } from './routes/past.ts'
import { serveSettings } from './routes/settings.ts'
import { serveSetup } from './routes/setup.ts'
import { needs, scores } from './status.ts'
import { LAYOUT } from './store/layout.ts'
import { Quota } from './store/quota.ts'
import { pageText } from './text/index.ts'
import { askAdvisorsTool } from './tools/ask-advisors.ts'
import { advisorsCommand } from './tools/command.ts'
import { watchMentions } from './tools/mentions.ts'
import { toggleTool } from './tools/toggle.ts'

export const name = 'advisor-group'
export const inject = ['llm', 'tools']
export { Config }

export function apply(ctx: Context, config: Config): void {
  const parts = startPlugin(ctx, {
    name,
    base: name,
    row: { id: 'dsh-advisor-group', schema: Config, config },
    needs,
    scores,
    pageText,
  })
  const { runtime, settings } = parts
  const runs = new Runs(runtime, { ...LAYOUT, report: reportOf })
  // Logs have held a report's run as `sitting`.
  const outbox = new Outbox(runtime, runs, { post: postSyntheses, runIdsOf: (data) => data.runId ?? data.sitting })
  const quota = new Quota(runs.store, (day) => earlierCount(ctx, day))
  const history = keepConsultations({ ...parts, runs })
  const plugin: Plugin = { ...parts, runs, outbox, quota, history, router: new Router(ctx) }

  registerTool(runtime, toggleTool(settings))
  settings.mountWhen(
    ({ enabled }) => enabled,
    () => [registerTool(runtime, askAdvisorsTool(plugin)), ...watchMentions(plugin)],
  )
  registerCommand(ctx, advisorsCommand(plugin))
  for (const serve of [
    serveCard,
    serveControls,
    serveAsking,
    servePast,
    serveSettings,
    serveSetup,
    serveConfig,
    serveEarlierViews,
  ])
    serve(plugin)
  openEarlierSessions(runtime)
}
