import type { Context } from '@deepseek-ai/cordis'
import { canWakeSessions } from '@dsh-confer/core/host'
import { childAgentsFeature, hostFeature, registerTool, startPlugin } from '@dsh-confer/core/plugin'
import { Router } from '@dsh-confer/providers'
import { Config } from './config/config.ts'
import type { Desk } from './consultation/desk.ts'
import { Runner } from './consultation/runner.ts'
import { earlierCount } from './earlier/daily-guard.ts'
import { openEarlierSessions } from './earlier/event-types.ts'
import { watchForSummons } from './gate/summons.ts'
import { serveCard } from './routes/card.ts'
import { serveControls } from './routes/controls.ts'
import { serveSettings } from './routes/settings.ts'
import { serveSetup } from './routes/setup.ts'
import { Archive } from './store/archive.ts'
import { LAYOUT } from './store/layout.ts'
import { Quota } from './store/quota.ts'
import { askAdvisorsTool } from './tools/ask-advisors.ts'
import { advisorsCommand } from './tools/command.ts'
import { toggleTool } from './tools/toggle.ts'

export { Config }
export const name = 'advisor-group'
export const inject = ['llm', 'tools']

export function apply(ctx: Context, config: Config): void {
  const parts = startPlugin(ctx, { name, base: name, row: { id: 'dsh-advisor-group', schema: Config, config } })
  const { runtime, settings } = parts
  const store = runtime.openStore(LAYOUT)
  const shared = { ...parts, archive: new Archive(store), router: new Router(ctx) }
  const quota = new Quota(store, (day) => earlierCount(ctx, day))
  const desk: Desk = { ...shared, store, quota, runner: new Runner(shared) }

  registerTool(runtime, toggleTool(settings))
  settings.mountWhen(
    ({ enabled }) => enabled,
    () => [registerTool(runtime, askAdvisorsTool(desk)), ...watchForSummons(desk)],
  )
  ctx.inject(['commands'], ({ commands }) => void commands.register(advisorsCommand(desk)))
  for (const serve of [serveCard, serveControls, serveSettings, serveSetup]) serve(desk)
  openEarlierSessions(runtime)

  runtime.reportFeature(() =>
    childAgentsFeature(runtime, { en: 'Advisors answer without tools.', zh: '顾问将在没有工具的情况下作答。' }),
  )
  runtime.reportFeature(() =>
    hostFeature({ en: 'Waking sessions', zh: '唤醒会话' }, canWakeSessions(ctx), {
      en: 'Resume works only in a session that is open.',
      zh: '只能在已打开的会话中继续咨询。',
    }),
  )
}
