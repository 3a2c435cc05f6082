import { isDeepStrictEqual } from 'node:util'
import { NO_INPUT } from '@dsh-confer/core/web'
import type { SettingsChange } from '@dsh-confer/core/wire'
import { redactEntry } from '@dsh-confer/providers'
import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'
import { saveSettings } from '../routes/settings.ts'

const WholeConfig = v.object({ config: v.record(v.string(), v.unknown()), expectedRevision: v.optional(v.number()) })
const GROUPS = ['discussion', 'trigger', 'trigger.jev', 'quota', 'ui']

/** dsh-advisor-group's page read and wrote the whole row at once. */
export function serveConfig(plugin: Plugin): void {
  plugin.routes.get('config', NO_INPUT, () => rowView(plugin))
  plugin.routes.post('config', WholeConfig, async ({ config, expectedRevision }) => {
    await saveSettings(plugin, changesTo(rowView(plugin).config, config), expectedRevision)
    return rowView(plugin)
  })
}

function rowView({ settings, quota }: Plugin) {
  const { config, revision } = settings.view()
  const inForce = settings.get()
  // On top of what the form may see, so that a key under a misspelt name stays out too.
  const advisors = inForce.advisors.map((advisor, index) => ({
    ...(config.advisors as object[])[index],
    apiKeyMetaByProvider: redactEntry(advisor).apiKeyMetaByProvider,
  }))
  return { config: { ...config, advisors }, revision, dailyGuard: quota.view(inForce.quota) }
}

/** Only what differs is written. What the sender leaves out stays, and so does a key that it leaves empty. */
function changesTo(before: unknown, after: unknown, path: string[] = []): SettingsChange[] {
  if (isDeepStrictEqual(before, after) || (path.at(-1) === 'apiKey' && after === '')) return []
  const isGroup = path.length === 0 || GROUPS.includes(path.join('.'))
  if (!isGroup || !v.is(WholeConfig.entries.config, after)) return [{ path, value: after ?? undefined }]
  const old = before as Record<string, unknown>
  return Object.entries(after).flatMap(([key, value]) => changesTo(old[key], value, [...path, key]))
}
