import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type z from '@deepseek-ai/schemastery'
import { isSetOutsideProfile, ownWrittenConfig } from '../host/other-rows.ts'
import { storagePath } from '../host/paths.ts'
import { profileOf, savedByOlderHost } from '../host/profile.ts'
import { plainValues, type HostSettings, type SettingsOp } from '../host/settings.ts'
import { isRecord } from './forgive.ts'
import { schemaAt, valueAt } from './view.ts'

/**
 * Settings that DSH 0.1 saved for the whole home. DSH 0.2 moves them only into the first profile that starts, some
 * time after the plugins do, and not at all if the row is set outside that profile.
 */
export interface CarryOver {
  /** The top-level keys that they change. These are in force until they are saved. */
  values: object
  saveTo(host: HostSettings): Promise<void>
}

/** What this profile has not been given yet. Throws if those settings are invalid. */
export function findCarryOver(ctx: Context, row: { id: string; schema: z; config: object }): CarryOver | undefined {
  const profile = profileOf(ctx)
  if (!profile) return undefined
  const receipt = storagePath(ctx, `carried-over/${row.id}.${profile.name}`)
  const saved = existsSync(receipt) ? undefined : savedByOlderHost(profile, row.id)
  if (!isRecord(saved)) return undefined

  // On DSH 0.1 they beat every patch. But what this profile's own patch says may have been saved since.
  const newer = isSetOutsideProfile(ctx, row.id) ? undefined : ownWrittenConfig(ctx)
  // One key that the schema lacks, and the host would refuse them all.
  const known = Object.fromEntries(Object.entries(saved).filter(([key]) => schemaAt(row.schema, [key])))
  const { merged, ops } = layOver(plainValues(row.config), known, newer, [])
  const parsed = Object.entries(plainValues(row.schema(merged)))
  return {
    values: Object.fromEntries(parsed.filter(([key]) => ops.some(({ path }) => path[0] === key))),
    async saveTo(host) {
      if (ops.length > 0) await host.mutate(ops)
      // Or else a key that the user resets would come back at the next start.
      mkdirSync(dirname(receipt), { recursive: true, mode: 0o700 })
      writeFileSync(receipt, '')
    },
  }
}

/** Lays each value of `saved` over `values`, unless `newer` has one at the same path. */
function layOver(values: unknown, saved: Record<string, unknown>, newer: unknown, at: string[]) {
  const merged: Record<string, unknown> = { ...(isRecord(values) && values) }
  const ops: SettingsOp[] = []
  for (const [key, value] of Object.entries(saved)) {
    const path = [...at, key]
    if (isRecord(value)) {
      const inner = layOver(merged[key], value, newer, path)
      merged[key] = inner.merged
      ops.push(...inner.ops)
    } else if (valueAt(newer, path) === undefined) {
      merged[key] = value
      ops.push({ op: 'set', path, value })
    }
  }
  return { merged, ops }
}
