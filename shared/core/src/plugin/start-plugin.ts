import type { Context } from '@deepseek-ai/cordis'
import { refuseToResumeChildren } from '../calls/child/one-task.ts'
import { Settings, type Row } from '../settings/settings.ts'
import type { Dictionary } from '../text/dictionary.ts'
import { serveSettingsPage } from '../web/common.ts'
import { Routes } from '../web/routes.ts'
import type { ScoreName } from '../wire.ts'
import { Runtime } from './runtime.ts'
import { reportHostFeatures, type HostNeeds } from './status.ts'

export interface PluginParts<T extends object> {
  runtime: Runtime
  settings: Settings<T>
  routes: Routes
}

/** Sets up what every plugin has. The plugin must inject `llm`. Its routes sit under `/<base>/`, and `scores` are its own counters. */
export function startPlugin<T extends object>(
  ctx: Context,
  plugin: { name: string; base: string; row: Row<T>; needs?: HostNeeds; pageText?: Dictionary; scores?: ScoreName[] },
): PluginParts<T> {
  const runtime = new Runtime(ctx, plugin.name)
  const settings = new Settings(runtime, plugin.row)
  const routes = new Routes(runtime, plugin.base)
  serveSettingsPage(runtime, routes, settings, plugin)
  reportHostFeatures(runtime, plugin.needs)
  refuseToResumeChildren(ctx)
  return { runtime, settings, routes }
}
