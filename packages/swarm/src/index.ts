import type { Context } from '@deepseek-ai/cordis'
import { registerTool, startPlugin } from '@dsh-confer/core/plugin'
import { holdPeerTurns } from './authority/hold.ts'
import { Config, FORMER_HOME, type SwarmConfig } from './config.ts'
import { serveRoutes } from './routes.ts'
import { reportFeatures } from './status.ts'
import { offerHints } from './suggest/hint.ts'
import { assembleSwarm } from './swarm.ts'
import { askResultTool } from './tools/ask-result.ts'
import { askSessionTool } from './tools/ask-session.ts'
import { askSessionsTool } from './tools/ask-sessions.ts'
import { listSessionsTool } from './tools/list-sessions.ts'

export const name = 'swarm'
export const inject = ['llm', 'tools', 'agents', 'sessions']
export { Config }

export function apply(ctx: Context, config: SwarmConfig): void {
  const row = { id: name, schema: Config, config, formerHome: FORMER_HOME }
  const { runtime, settings, routes } = startPlugin(ctx, { name, base: 'dsh-swarm', row })
  const swarm = assembleSwarm(runtime, settings)

  holdPeerTurns(ctx)
  offerHints(swarm)
  serveRoutes(swarm, routes)
  reportFeatures(swarm)

  const tools = [listSessionsTool, askSessionTool, askSessionsTool, askResultTool]
  settings.mountWhen(
    ({ enabled }) => enabled,
    () => tools.map((tool) => registerTool(runtime, tool(swarm))),
  )
}
