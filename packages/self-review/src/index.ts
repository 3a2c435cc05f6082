/**
 * Checks each final answer before the user reads it. Text is held only while a check may change it, a fix is a set of
 * located edits, and any failure releases the draft with its cause. It adds no tool and no prompt text.
 */

import type { Context } from '@deepseek-ai/cordis'
import { callingSession, registerCommand } from '@dsh-confer/core/host'
import { startPlugin } from '@dsh-confer/core/plugin'
import { Runs } from '@dsh-confer/core/runs'
import { watchChanges } from '@dsh-confer/core/turn'
import { Examiner } from './claims/examiner.ts'
import { serveClaims } from './claims/routes.ts'
import { debugLog } from './compat/debug-log.ts'
import { serveState } from './compat/state-route.ts'
import { Config, conflictIn } from './config.ts'
import { keepReviews } from './history/keep.ts'
import { serveUndo } from './history/undo.ts'
import type { Plugin } from './plugin.ts'
import { Answer } from './release/answer.ts'
import { tellCorrections } from './release/corrections.ts'
import { holdText } from './release/hold.ts'
import { reportOf } from './release/script-report.ts'
import { Switches } from './release/switches.ts'
import { Reviewer } from './review/reviewer.ts'
import { serveRoutes } from './routes.ts'
import { needs, scores } from './status.ts'
import { storeLayout } from './store.ts'
import { switchCommand } from './tools/command.ts'

export const name = 'self-review'
export const inject = ['llm']
export { Config }

export function apply(ctx: Context, config: Config): void {
  const row = { id: name, schema: Config, config, conflictIn }
  const parts = startPlugin(ctx, { name, base: 'dsh-self-review', row, needs, scores })
  const { runtime, settings } = parts
  let keepDays = settings.get().keepDraftsDays
  const runs = new Runs(runtime, { ...storeLayout(() => keepDays), report: reportOf })
  const checker = new Reviewer(runtime, debugLog(runtime))
  const examiner = new Examiner(runtime, runs)
  const switches = new Switches(ctx, runs.store)
  const history = keepReviews({ ...parts, runs, switches })
  const plugin: Plugin = { ...parts, runs, checker, examiner, switches, history, active: new Set() }

  ctx.on('llm/stream', (request, next) => {
    const session = callingSession(ctx, request)
    const current = settings.get()
    if (!session || !plugin.switches.isOn(session, current)) return next()
    return holdText(next(), new Answer(plugin, session, request, current))
  })

  watchChanges(runtime, (session) => settings.get().claims !== 'off' && plugin.switches.isOn(session, settings.get()))

  settings.onChange(() => {
    checker.resume()
    const before = keepDays
    keepDays = settings.get().keepDraftsDays
    if (keepDays < before) runs.store.pruneNow()
  })

  tellCorrections(plugin)
  registerCommand(ctx, switchCommand(plugin))
  serveRoutes(plugin)
  serveClaims(plugin)
  serveUndo(plugin)
  serveState(plugin)
}
