import type { Context } from '@deepseek-ai/cordis'
import { callingSession, optionalService } from '@dsh-confer/core/host'
import { hostFeature, startPlugin } from '@dsh-confer/core/plugin'
import { Answer, type Desk } from './answer.ts'
import { Config, warningsAbout } from './config.ts'
import { holdText } from './hold.ts'
import { eraseDrafts, storeLayout } from './layout.ts'
import { Records } from './records.ts'
import { Reviewer } from './reviewer.ts'
import { serveRoutes } from './routes.ts'
import { switchCommand, Switches } from './switches.ts'

export const name = 'self-review'
export const inject = ['llm']
export { Config }

export function apply(ctx: Context, config: Config): void {
  const row = { id: name, schema: Config, config, warningsAbout }
  const { runtime, settings, routes } = startPlugin(ctx, { name, base: 'dsh-self-review', row })
  let keepDays = settings.get().keepDraftsDays
  const store = runtime.openStore(storeLayout(() => keepDays))
  const switches = new Switches(ctx, store)
  const reviewer = new Reviewer(runtime)
  const desk: Desk = { runtime, reviewer, records: new Records(store, () => keepDays > 0), active: new Set() }

  ctx.on('llm/stream', (request, next) => {
    const session = callingSession(ctx, request)
    const current = settings.get()
    if (!session || !switches.isOn(session, current)) return next()
    return holdText(next(), new Answer(desk, session, request, current))
  })

  settings.onChange(() => {
    reviewer.resume()
    const before = keepDays
    keepDays = settings.get().keepDraftsDays
    if (keepDays < before) store.read((database) => eraseDrafts(database, keepDays))
  })

  serveRoutes(routes, desk)

  const command = switchCommand(
    switches,
    () => settings.get(),
    () => reviewer.resume(),
  )
  ctx.inject(['commands'], (scope) => void scope.effect(() => scope.commands.register(command)))
  runtime.reportFeature(() =>
    hostFeature({ en: 'Slash commands', zh: '斜杠命令' }, optionalService(ctx, 'commands') !== undefined, {
      en: 'The host has none, so /self-review cannot switch one session.',
      zh: '宿主不支持命令，无法用 /self-review 切换单个会话。',
    }),
  )
}
