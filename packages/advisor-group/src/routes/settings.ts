import { plainValues } from '@dsh-confer/core/host'
import { explain, textOfError } from '@dsh-confer/core/outcome'
import { errorOnPage } from '@dsh-confer/core/settings'
import { NO_INPUT, refuseSettings, RouteError, SettingsChangeBody } from '@dsh-confer/core/web'
import type { SettingsChange, SettingsView } from '@dsh-confer/core/wire'
import { redactEntry, saveAdvisors } from '@dsh-confer/providers'
import type { Advisor } from '../config/advisor.ts'
import { Config } from '../config/config.ts'
import type { Plugin } from '../plugin.ts'

/** `settings` replaces the common route, which cannot keep keys in a list. */
export function serveSettings(plugin: Plugin): void {
  const { routes } = plugin
  routes.get('settings', NO_INPUT, () => formView(plugin))
  routes.post('settings', SettingsChangeBody, async ({ expectedRevision, ...change }) => {
    await saveSettings(plugin, [change], expectedRevision)
    return formView(plugin)
  })
}

export async function saveSettings(
  { runtime, settings }: Plugin,
  changes: SettingsChange[],
  revision?: number,
): Promise<void> {
  const write = (all: SettingsChange[]) => settings.write(all, revision).catch(refuseSettings)
  const list = changes.find(({ path }) => path[0] === 'advisors')
  if (!list) return write(changes)
  if (list.path.length > 1) throw new RouteError(400, 'The list of advisors is saved whole.')

  const others = changes.filter((change) => change !== list)
  const lists = { drafts: parseAdvisors(list.value), saved: settings.get().advisors }
  const saved = await saveAdvisors(runtime, lists, (advisors) =>
    write([...others, { path: list.path, value: list.value === undefined ? undefined : advisors }]),
  )
  if (!saved.ok) throw new RouteError(400, explain(saved.failure))
}

function parseAdvisors(value: unknown): Advisor[] {
  try {
    return (plainValues(Config({ advisors: value } as Config)) as Config).advisors
  } catch (error) {
    throw new RouteError(400, textOfError(errorOnPage(Config, error) ?? error))
  }
}

function formView({ settings }: Plugin): SettingsView {
  const view = settings.view()
  const keyed = settings.get().advisors.flatMap((advisor, index) => {
    const hasKey = redactEntry(advisor).apiKeyMetaByProvider[advisor.provider]?.configured
    // A key that was saved for another address is of no use, but can still be cleared.
    const key = hasKey ? 'apiKey' : advisor.apiKeyRefs?.[advisor.provider] && 'apiKeyRefs'
    return key ? [`advisors.${index}.${key}`] : []
  })
  return { ...view, secrets: [...view.secrets, ...keyed] }
}
