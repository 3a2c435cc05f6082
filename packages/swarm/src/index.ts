/**
 * Lets one of the user's sessions ask another, or a copy of it, and finds the one that knows. A question never lends
 * the asker more authority than it has, a private session is never listed or asked, and every ask ends exactly once.
 */

import type { Context } from '@deepseek-ai/cordis'
import { keepHistory, switchedOff } from '@dsh-confer/core/history'
import { registerCommand } from '@dsh-confer/core/host'
import { registerTool, startPlugin } from '@dsh-confer/core/plugin'
import { Runs } from '@dsh-confer/core/runs'
import type { Ask } from './asks/ask.ts'
import { Dispatcher } from './asks/dispatcher.ts'
import { holdPeerTurns } from './authority/hold.ts'
import { corpsImport } from './compat/corps.ts'
import { EARLIER_FIELDS } from './compat/result-fields.ts'
import { Config, FORMER_HOME, type SwarmConfig } from './config.ts'
import type { Plugin } from './plugin.ts'
import { publicReportOf } from './privacy/parties.ts'
import { PrivateSessions } from './privacy/private-sessions.ts'
import { watchPrivacy } from './privacy/watch.ts'
import { Roles } from './roles/roles.ts'
import { serveRoutes } from './routes.ts'
import { keepIndexed } from './sessions/indexing.ts'
import { Roster } from './sessions/roster.ts'
import { needs, reportStatus, scores } from './status.ts'
import { LAYOUT } from './store.ts'
import { offerHints } from './suggest/hint.ts'
import { askResultTool } from './tools/ask-result.ts'
import { askSessionTool } from './tools/ask-session.ts'
import { askSessionsTool } from './tools/ask-sessions.ts'
import { swarmCommand } from './tools/command.ts'
import { defineSwarmTool } from './tools/define.ts'
import { listSessionsTool } from './tools/list-sessions.ts'

export const name = 'swarm'
export const inject = ['llm', 'tools', 'agents', 'sessions']
export { Config }

export function apply(ctx: Context, config: SwarmConfig): void {
  const row = { id: name, schema: Config, config, formerHome: FORMER_HOME }
  const parts = startPlugin(ctx, { name, base: 'dsh-swarm', row, needs, scores })
  const { runtime, settings } = parts
  const report = (ask: Ask) => publicReportOf(runs, ask, (id) => runtime.privacy.isPrivate(id))
  const runs: Runs<Ask> = new Runs(runtime, { ...LAYOUT, report })
  const roles = new Roles(runs.store, corpsImport(runtime, runs.store))
  const privateSessions = new PrivateSessions(parts)
  const roster = new Roster({ ...parts, store: runs.store, roles, privateSessions })
  const dispatcher = new Dispatcher({ ...parts, runs })
  const router = keepIndexed({ ...parts, roles, roster })
  const plugin: Plugin = { ...parts, runs, privateSessions, roles, roster, dispatcher, router }

  keepHistory(plugin, {
    whyIdle: () => (settings.get().enabled ? undefined : switchedOff({ en: 'Swarm', zh: '蜂群' })),
    forgetSession: (sessionId) => roles.remove(sessionId),
  })
  holdPeerTurns(ctx)
  watchPrivacy(plugin)
  registerCommand(ctx, swarmCommand(plugin))
  offerHints(plugin)
  serveRoutes(plugin)
  reportStatus(plugin)

  const tools = [listSessionsTool, askSessionTool, askSessionsTool, askResultTool]
  settings.mountWhen(
    ({ enabled }) => enabled,
    () => tools.map((tool) => registerTool(runtime, defineSwarmTool(plugin, tool(plugin), EARLIER_FIELDS))),
  )
}
