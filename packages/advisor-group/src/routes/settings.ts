import { isDeepStrictEqual } from 'node:util'
import { plainValues } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import { NO_INPUT, refuseSettings, RouteError } from '@dsh-confer/core/web'
import type { SettingsChange, SettingsView } from '@dsh-confer/core/wire'
import { redactEntry, saveAdvisors } from '@dsh-confer/providers'
import * as v from 'valibot'
import type { Advisor } from '../config/advisor.ts'
import { Config } from '../config/config.ts'
import type { Desk } from '../consultation/desk.ts'

const Revision = v.optional(v.number())
const Path = v.pipe(v.array(v.pipe(v.string(), v.maxLength(200))), v.nonEmpty(), v.maxLength(8))
const OneChange = v.object({ path: Path, value: v.optional(v.unknown()), expectedRevision: Revision })
const WholeConfig = v.object({ config: v.record(v.string(), v.unknown()), expectedRevision: Revision })
const GROUPS = ['discussion', 'trigger', 'trigger.jev', 'quota', 'ui']

type Change = Omit<SettingsChange, 'expectedRevision'>

/** `settings` replaces the common route, which cannot keep keys in a list. `config` reads and writes the whole row. */
export function serveSettings(desk: Desk): void {
  const { routes } = desk
  routes.get('settings', NO_INPUT, () => formView(desk))
  routes.post('settings', OneChange, async ({ expectedRevision, ...change }) => {
    await saveSettings(desk, [change], expectedRevision)
    return formView(desk)
  })
  routes.get('config', NO_INPUT, () => rowView(desk))
  routes.post('config', WholeConfig, async ({ config, expectedRevision }) => {
    await saveSettings(desk, changesTo(rowView(desk).config, config), expectedRevision)
    return rowView(desk)
  })
}

export async function saveSettings({ runtime, settings }: Desk, changes: Change[], revision?: number): Promise<void> {
  const write = (all: Change[]) => settings.write(all, revision).catch(refuseSettings)
  const list = changes.find(({ path }) => path[0] === 'advisors')
  if (!list) return write(changes)
  if (list.path.length > 1) throw new RouteError(400, 'The list of advisors is saved whole.')

  const others = changes.filter((change) => change !== list)
  const lists = { drafts: parseAdvisors(list.value), saved: settings.get().advisors }
  const saved = await saveAdvisors(runtime, lists, (advisors) =>
    write([...others, { path: list.path, value: list.value === undefined ? undefined : advisors }]),
  )
  if (!saved.ok) throw new RouteError(400, saved.failure.message)
}

function parseAdvisors(value: unknown): Advisor[] {
  try {
    return (plainValues(Config({ advisors: value } as Config)) as Config).advisors
  } catch (error) {
    throw new RouteError(400, messageOf(error))
  }
}

function formView({ settings }: Desk): SettingsView {
  const view = settings.view()
  const keyed = settings.get().advisors.flatMap((advisor, index) => {
    const hasKey = redactEntry(advisor).apiKeyMetaByProvider[advisor.provider]?.configured
    return hasKey ? [`advisors.${index}.apiKey`] : []
  })
  return { ...view, secrets: [...view.secrets, ...keyed] }
}

function rowView({ settings, quota }: Desk) {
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
function changesTo(before: unknown, after: unknown, path: string[] = []): Change[] {
  if (isDeepStrictEqual(before, after) || (path.at(-1) === 'apiKey' && after === '')) return []
  const isGroup = path.length === 0 || GROUPS.includes(path.join('.'))
  if (!isGroup || !v.is(WholeConfig.entries.config, after)) return [{ path, value: after ?? undefined }]
  const old = before as Record<string, unknown>
  return Object.entries(after).flatMap(([key, value]) => changesTo(old[key], value, [...path, key]))
}
