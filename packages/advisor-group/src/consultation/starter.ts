import { listHostModels } from '@dsh-confer/core/host'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import { testConnection } from '@dsh-confer/providers'
import type { Advisor } from '../config/advisor.ts'
import { starterPanel } from '../config/starter-panel.ts'
import type { Plugin } from '../plugin.ts'

const TEST_TIMEOUT_MS = 20_000
const NO_MODELS = {
  en: 'The host has no model with a working key. Add one under Models first.',
  zh: '宿主没有密钥可用的模型。请先在“模型”中添加。',
}
const NOT_EMPTY = { en: 'There are advisors already.', zh: '已经有顾问了。' }

/** Saves a panel on the host's own models. Only a call can tell whether a provider has a key, so each gets a short one. */
export async function createStarterPanel(plugin: Plugin, language: 'en' | 'zh'): Promise<Outcome<Advisor[]>> {
  const { runtime, router, settings } = plugin
  const hasAdvisors = () => settings.get().advisors.length > 0
  if (hasAdvisors()) return failed('unavailable', NOT_EMPTY)
  const { whyReadOnly } = settings.view()
  if (whyReadOnly) return failed('unavailable', whyReadOnly)

  const byProvider = Map.groupBy(await listHostModels(runtime.ctx), ({ provider }) => provider)
  const usable = Array.from(byProvider, async ([provider, models]) => {
    const signal = AbortSignal.timeout(TEST_TIMEOUT_MS)
    const tested = await testConnection({ provider, model: models[0]?.model }, { runtime, router, saved: [], signal })
    return tested.ok || !['auth', 'quota'].includes(tested.failure.cause) ? models : []
  })
  const advisors = starterPanel((await Promise.all(usable)).flat(), language)
  if (advisors.length === 0) return failed('unavailable', NO_MODELS)
  if (hasAdvisors()) return failed('unavailable', NOT_EMPTY)
  await settings.write([{ path: ['advisors'], value: advisors }])
  return succeeded(advisors)
}
