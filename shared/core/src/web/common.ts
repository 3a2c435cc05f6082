import * as v from 'valibot'
import { listHostModels } from '../host/models.ts'
import { isSettingsConflict } from '../host/settings.ts'
import { textOfError } from '../outcome/localized-error.ts'
import { explain, type Outcome } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { FORM_TEXT } from '../settings/page-text.ts'
import type { Settings } from '../settings/settings.ts'
import type { Dictionary } from '../text/dictionary.ts'
import type { ScoreName } from '../wire.ts'
import { RouteError } from './http.ts'
import { NO_INPUT, SettingsChangeBody } from './inputs.ts'
import type { Routes } from './routes.ts'

const Cap = v.nullable(v.pipe(v.number(), v.safeInteger(), v.minValue(0)))

/** The routes behind every plugin's settings page. */
export function serveSettingsPage<T extends object>(
  runtime: Runtime,
  routes: Routes,
  settings: Settings<T>,
  { pageText: own, scores }: { pageText?: Dictionary; scores?: ScoreName[] },
): void {
  routes.get('page-text', NO_INPUT, () => ({ form: FORM_TEXT, own }))
  routes.get('settings', NO_INPUT, () => settings.view())
  routes.post('settings', SettingsChangeBody, async ({ expectedRevision, ...change }) => {
    await settings.write([change], expectedRevision).catch(refuseSettings)
    return settings.view()
  })
  routes.get('host-models', NO_INPUT, async () => ({ models: await listHostModels(runtime.ctx) }))
  routes.get('status', NO_INPUT, () => ({ features: runtime.features() }))
  routes.get('usage', NO_INPUT, () => valueOrRefuse(runtime.ledger.view(scores)))
  routes.post('usage', v.object({ perTurn: Cap, perDay: Cap }), async (caps) => {
    valueOrRefuse(await runtime.ledger.setCaps(caps))
    return valueOrRefuse(runtime.ledger.view(scores))
  })
}

/** Turns a refused settings write into its HTTP answer. */
export function refuseSettings(error: unknown): never {
  throw new RouteError(isSettingsConflict(error) ? 409 : 400, textOfError(error))
}

export function valueOrRefuse<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new RouteError(503, explain(outcome.failure))
  return outcome.value
}

/** Whether this request stopped the run. Stopping one twice is no error. */
export function stoppedOrRefuse(outcome: 'stopped' | 'ended' | 'elsewhere'): boolean {
  if (outcome === 'elsewhere')
    throw new RouteError(409, { en: 'It runs in another DSH process.', zh: '它正在另一个 DSH 进程中运行。' })
  return outcome === 'stopped'
}
