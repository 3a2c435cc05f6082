import type z from '@deepseek-ai/schemastery'
import { storeCredential } from '../host/credentials.ts'
import { allRowsStarted, isSetOutsideProfile } from '../host/other-rows.ts'
import { bindSettings, isSettingsConflict, onLiveFieldChange, onSavedSettingsChange } from '../host/settings.ts'
import { plainValues, type HostSettings, type SettingsOp } from '../host/settings.ts'
import { LocalizedError } from '../outcome/localized-error.ts'
import { messageOf } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import type { Localized, SettingsChange, SettingsView } from '../wire.ts'
import { findCarryOver, type CarryOver } from './carry-over.ts'
import { fieldsOf } from './fields.ts'
import { unknownKeyWarnings } from './forgive.ts'
import { inherit, type FormerHome, type Inheritance } from './inherit.ts'
import { refusalOnPage } from './refusal.ts'
import { schemaAt, holdsSecret, leafPaths, secretPaths, valueAt, withoutSecrets } from './view.ts'

const NOT_WRITABLE: Localized = {
  en: 'These settings cannot be changed here. Edit them in the profile’s config.',
  zh: '无法在此修改这些设置，请在 profile 的配置文件中编辑。',
}
const NO_SERVICE: Localized = {
  en: 'This host has no settings service. Edit the row in a patch file.',
  zh: '宿主没有设置服务，请在补丁文件中修改该行。',
}
const SET_OUTSIDE_PROFILE: Localized = {
  en: 'These settings come from a --patch file or from $DSH_HOME/cordis.patch.yml, so DSH saves no change to them. Edit that file, or move this plugin’s row to the profile’s cordis.patch.yml.',
  zh: '这些设置来自 --patch 文件或 $DSH_HOME/cordis.patch.yml，DSH 不会保存对它们的修改。请编辑该文件，或把本插件的配置行移到 profile 的 cordis.patch.yml 中。',
}

export interface Row<T> {
  id: string
  schema: z<T>
  /** What the host passed to `apply`. */
  config: T
  /** Read for each key that this row leaves unset. */
  formerHome?: FormerHome
  /** For values that make no sense together, but must not stop the row from loading. */
  warningsAbout?(config: T): Localized[]
  /** Why the values of top-level keys cannot stand together. A save of them is refused, and a patch gets a warning. */
  conflictIn?(config: T): Localized | undefined
}

/** A row's live configuration: its patch, under whatever was set through settings. */
export class Settings<T extends object> {
  readonly #runtime: Runtime
  readonly #row: Row<T>
  readonly #listeners = new Set<(loading: boolean) => void>()
  #host: HostSettings | undefined
  #problem: Localized | undefined
  #inherited: Inheritance | undefined
  #carryOver: CarryOver | undefined

  constructor(runtime: Runtime, row: Row<T>) {
    this.#runtime = runtime
    this.#row = row
    try {
      this.#carryOver = findCarryOver(runtime.ctx, row)
    } catch (error) {
      this.#problem = {
        en: `The settings that DSH 0.1 saved for "${row.id}" are not used: ${messageOf(error)}`,
        zh: `DSH 0.1 为“${row.id}”保存的设置未被使用：${messageOf(error)}`,
      }
    }
    onLiveFieldChange(runtime.ctx, () => this.#changed(false))
    // Saving a key's default changes no value of this row, yet ends its inheritance.
    if (row.formerHome) onSavedSettingsChange(runtime.ctx, [row.id, row.formerHome.rowId], () => this.#changed(false))
    runtime.ctx.inject(['settings'], (ctx) => {
      try {
        this.#host = bindSettings(ctx, row, () => this.#changed(false))
        ctx.effect(() => () => (this.#host = undefined))
        // Not tracked, since unloading must not wait for the loader. After a failure the next start tries again.
        this.#saveCarryOver(this.#host).catch(() => undefined)
      } catch (error) {
        this.#problem = {
          en: `The saved settings of "${row.id}" are not used. Correct them and restart: ${messageOf(error)}`,
          zh: `“${row.id}”已保存的设置未被使用，请改正后重启：${messageOf(error)}`,
        }
      }
      this.#changed(true)
    })
    this.#changed(true)
  }

  /** The values in force. Work in flight keeps the object that it read at its start. */
  get(): T {
    const own = this.#ownValues()
    return (this.#inherited ? { ...own, ...this.#inherited.values } : own) as T
  }

  onChange(listener: () => void): void {
    this.#listeners.add(listener)
  }

  /**
   * Calls `mount` once the plugin is on. Switching it off later unmounts nothing, since a changed tool list or
   * prompt costs the Primary its cache: the tools refuse instead.
   */
  mountWhen(isOn: (config: T) => boolean, mount: () => (() => void)[]): void {
    let unmounts: (() => void)[] | undefined
    const sync = (loading: boolean) => {
      if (isOn(this.get())) unmounts ??= mount()
      else if (loading) {
        // Saved settings can arrive after the row, and say that it was off all along.
        for (const unmount of unmounts ?? []) unmount()
        unmounts = undefined
      }
    }
    this.#listeners.add(sync)
    sync(true)
  }

  view(): SettingsView {
    const config = this.get()
    const fields = fieldsOf(this.#row.schema)
    const { revision, writable, user } = this.#host?.describe() ?? { revision: 0, writable: false }
    const whyReadOnly = writable ? this.#whyRefused() : NOT_WRITABLE
    const warnings = this.#warnings()
    const isSet = (path: string[]) =>
      !!valueAt(config, path) || valueAt(config, referencePath(path)) === this.#referenceFor(path)
    return {
      config: withoutSecrets(fields, config),
      fields,
      revision,
      writable: !whyReadOnly,
      whyReadOnly,
      overridden: whyReadOnly ? [] : leafPaths(user),
      secrets: secretPaths(fields)
        .filter(isSet)
        .map((path) => path.join('.')),
      warnings: warnings.map(({ en }) => en),
      warningsZh: warnings.map(({ zh }) => zh),
    }
  }

  /** Applies all the changes or none. A secret goes to the credential store, and its sibling `…Env` names it. */
  async write(changes: Omit<SettingsChange, 'expectedRevision'>[], expectedRevision?: number): Promise<void> {
    const host = this.#host
    if (!host) throw new LocalizedError(this.#problem ?? NO_SERVICE)
    // Asked first, because a key is stored before the row is saved.
    const refusal = this.#whyRefused()
    if (refusal) throw new LocalizedError(refusal)

    this.#refuseConflict(changes)

    const ops: SettingsOp[] = []
    for (const { path, value } of changes) {
      const field = schemaAt(this.#row.schema, path)
      if (!field) throw new Error(`There is no setting "${path.join('.')}".`)
      if (field.meta.role === 'secret') ops.push(...(await this.#saveSecret(path, value)))
      else if (holdsSecret(field, value)) throw new Error(`A key cannot be saved as part of "${path.join('.')}".`)
      else ops.push(value === undefined ? { op: 'unset', path } : { op: 'set', path, value })
    }
    await this.#saveCarryOver(host)
    await host.mutate(ops, expectedRevision).catch((error: unknown) => {
      throw (!isSettingsConflict(error) && refusalOnPage(this.#row.schema, this.get(), ops)) || error
    })
  }

  #refuseConflict(changes: Pick<SettingsChange, 'path' | 'value'>[]): void {
    const set = changes.filter(({ path, value }) => path.length === 1 && value !== undefined)
    const conflict = this.#row.conflictIn?.({
      ...this.get(),
      ...Object.fromEntries(set.map(({ path, value }) => [path[0], value])),
    })
    // One that a patch brought must not block every other setting.
    if (conflict && !this.#row.conflictIn?.(this.get())) throw new LocalizedError(conflict)
  }

  #whyRefused(): Localized | undefined {
    return isSetOutsideProfile(this.#runtime.ctx, this.#row.id) ? SET_OUTSIDE_PROFILE : undefined
  }

  async #saveSecret(path: string[], value: unknown): Promise<SettingsOp[]> {
    if (value !== undefined && typeof value !== 'string') throw new Error(`"${path.join('.')}" must be text.`)
    const reference = this.#referenceFor(path)
    const key = value?.trim() || undefined
    await storeCredential(this.#runtime.ctx, reference, key)
    const named = referencePath(path)
    const dropInline: SettingsOp = { op: 'unset', path }
    if (key) return [dropInline, { op: 'set', path: named, value: reference }]
    return valueAt(this.get(), named) === reference ? [dropInline, { op: 'unset', path: named }] : [dropInline]
  }

  #referenceFor(path: string[]): string {
    return ['CONFER', this.#runtime.name, ...path].join('_').replaceAll('-', '_').toUpperCase()
  }

  #warnings(): Localized[] {
    const problems = this.#problem ? [this.#problem] : []
    const carried = Object.keys(this.#carryOver?.values ?? {}).join(', ')
    if (carried && this.#whyRefused()) {
      problems.push({
        en: `DSH 0.1 saved ${carried}. They apply until you delete them from $DSH_HOME/settings.yaml.imported.`,
        zh: `DSH 0.1 保存过 ${carried}。在你从 $DSH_HOME/settings.yaml.imported 中删除之前，它们一直生效。`,
      })
    }
    const config = this.get()
    const doubts = [this.#row.conflictIn?.(config) ?? [], this.#row.warningsAbout?.(config) ?? []].flat()
    return [...problems, ...unknownKeyWarnings(this.#row.schema, config), ...doubts, ...(this.#inherited?.notes ?? [])]
  }

  #ownValues(): object {
    const values = this.#host?.values() ?? plainValues(this.#row.config)
    return this.#carryOver ? { ...values, ...this.#carryOver.values } : values
  }

  async #saveCarryOver(host: HostSettings): Promise<void> {
    if (!this.#carryOver || this.#whyRefused()) return
    await allRowsStarted(this.#runtime.ctx)
    await this.#carryOver.saveTo(host)
    this.#carryOver = undefined
  }

  #changed(loading: boolean): void {
    const { formerHome, schema } = this.#row
    const saved = () => this.#host?.describe().user
    if (formerHome)
      this.#inherited = inherit(this.#runtime.ctx, formerHome, { schema, values: this.#ownValues(), saved })
    for (const warning of this.#warnings()) this.#runtime.warn(warning.en)
    for (const listener of this.#listeners) listener(loading)
  }
}

function referencePath(secretPath: string[]): string[] {
  return secretPath.with(-1, `${secretPath.at(-1)}Env`)
}
