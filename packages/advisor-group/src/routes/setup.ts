import { explain, type Outcome } from '@dsh-confer/core/outcome'
import { NO_INPUT, refuseSettings, RouteError, valueOrRefuse } from '@dsh-confer/core/web'
import { isDirectProvider, listModels, PRESETS, Probe, testConnection } from '@dsh-confer/providers'
import * as v from 'valibot'
import { createStarterPanel } from '../consultation/starter.ts'
import type { Plugin } from '../plugin.ts'
import { readSamples } from '../store/samples.ts'
import type { ProvidersView } from '../wire.ts'

/** What the settings page needs beside the form. */
export function serveSetup(plugin: Plugin): void {
  const { routes, runtime, router, settings } = plugin
  const probing = () => ({ runtime, router, saved: settings.get().advisors })

  for (const method of ['get', 'post'] as const) {
    routes[method]('models', Probe, async (probe) => ({ models: probed(await listModels(probe, probing())) }))
    routes[method]('test-connection', Probe, async (probe) => probed(await testConnection(probe, probing())))
  }
  routes.get('providers', NO_INPUT, () => providersView(plugin))
  routes.get('shadow', NO_INPUT, () => valueOrRefuse(readSamples(plugin.runs.store)))

  routes.post('starter-panel', v.object({ language: v.optional(v.picklist(['en', 'zh']), 'en') }), async (body) => {
    const created = await createStarterPanel(plugin, body.language).catch(refuseSettings)
    if (!created.ok) throw new RouteError(409, explain(created.failure))
    return { count: created.value.length }
  })
}

/** Never 401, which the browser would take for a stale token of ours. */
function probed<T>(outcome: Outcome<T>): T {
  if (!outcome.ok) throw new RouteError(422, explain(outcome.failure))
  return outcome.value
}

function providersView({ runtime }: Plugin): ProvidersView {
  const routes = runtime.ctx.llm.listProviders().filter(({ id }) => !isDirectProvider(id))
  let custom = 'custom'
  while (routes.some(({ id }) => id === custom)) custom += '-endpoint'
  return {
    custom,
    providers: routes.map(({ id, name }) => ({ id, name })),
    presets: PRESETS.map(({ id, name, protocol, baseURL, apiKeyEnv }) => ({ id, name, protocol, baseURL, apiKeyEnv })),
  }
}
