import type { Context } from '@deepseek-ai/cordis'
import type z from '@deepseek-ai/schemastery'

export type SettingsOp = { op: 'set'; path: string[]; value: unknown } | { op: 'unset'; path: string[] }

interface SettingsService {
  writable: boolean
  /** DSH 0.1 only. DSH 0.2 edits the row in the profile's patch, and hands its fields over as live references. */
  register?(
    namespace: string,
    schema: z,
    options: { base: object },
  ): { get(): object; watch(onChange: () => void): void }
  describe(): { ns: string; revision: number; user?: unknown }[]
  mutate(namespace: string, ops: SettingsOp[], expectedRevision?: number): Promise<void>
}

/** A row's settings, the same on both host lines. */
export interface HostSettings {
  values(): object
  /** `user` holds what was set through settings. */
  describe(): { revision: number; writable: boolean; user?: unknown }
  mutate(ops: SettingsOp[], expectedRevision?: number): Promise<void>
}

export function liveField(field: z): z {
  return (field as { volatile?: () => z }).volatile?.() ?? field
}

export function plainValues(config: object): object {
  const plain = (value: { get?: unknown } | undefined) => (typeof value?.get === 'function' ? value.get() : value)
  return Object.fromEntries(Object.entries(config).map(([key, value]) => [key, plain(value)]))
}

export function onLiveFieldChange(ctx: Context, listener: () => void): void {
  ctx.on('loader/volatile-update' as never, listener as never)
}

export function onSavedSettingsChange(ctx: Context, rowIds: string[], listener: () => void): void {
  // The host announces a save just before it applies it.
  const onSave = (rowId: string) => rowIds.includes(rowId) && queueMicrotask(listener)
  ctx.on('settings/document-updated' as never, onSave as never)
}

/** Call with a context that has injected `settings`. Throws if the stored values are invalid. */
export function bindSettings(
  ctx: Context,
  row: { id: string; schema: z; config: object },
  onChange: () => void,
): HostSettings {
  const service = ctx.get('settings') as unknown as SettingsService
  const scope = service.register?.(row.id, row.schema, { base: row.config })
  scope?.watch(onChange)
  return {
    values: () => scope?.get() ?? plainValues(row.config),
    describe() {
      const described = service.describe().find(({ ns }) => ns === row.id)
      return { revision: described?.revision ?? 0, writable: service.writable && !!described, user: described?.user }
    },
    mutate: (ops, expectedRevision) => service.mutate(row.id, ops, expectedRevision),
  }
}

export function isSettingsConflict(error: unknown): boolean {
  return (error as { code?: unknown } | undefined)?.code === 'SETTINGS_CONFLICT'
}
