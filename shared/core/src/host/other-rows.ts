import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import { optionalService } from './services.ts'

/** A row, or a patch of one. */
interface RowOptions {
  id?: string
  config?: unknown
  insert?: RowOptions[]
}

interface Loader {
  entries(): Iterable<{ options: RowOptions }>
}

interface Profile {
  home: string
  /** The rows of the `--patch` files. */
  overlays: RowOptions[]
}

interface ConfigEditor {
  /** For each row, its config from the bundles and from the profile's patch. */
  configuration(): { entry: { options: RowOptions }; inherited: object; override: object }[]
}

/**
 * Every config written for a row, weakest first, whether or not its plugin is installed: the row itself, the patches that name it
 * (the loader keeps those that match nothing), and its section of `settings.yaml`.
 */
export function configsWrittenFor(ctx: Context, id: string): unknown[] {
  const rows = Array.from(optionalService<Loader>(ctx, 'loader')?.entries() ?? [], (entry) => entry.options)
  const patches = rows.flatMap((row) => (row.config as { patches?: RowOptions[] } | undefined)?.patches ?? [])
  // DSH 0.1 offers no other way to a section that nobody has registered. DSH 0.2 saves settings as patches.
  const saved = optionalService<{ document?: Record<string, unknown> }>(ctx, 'settings')?.document?.[id]

  const mounted = rows.filter((row) => row.id === id).map((row) => row.config)
  const patched = patches.filter((patch) => patch.id === id && !patch.insert).map((patch) => patch.config)
  return [...mounted, ...patched, saved].filter((config) => config !== undefined)
}

/** This plugin's row as it was written, before its schema filled in defaults. */
export function ownWrittenConfig(ctx: Context): unknown {
  return (ctx.fiber as { entry?: { options: RowOptions } }).entry?.options.config
}

/**
 * Whether a row's config comes from the home's patch or from `--patch`. DSH 0.2 applies those after the profile's
 * patch, where it saves settings, and so refuses every save to that row.
 */
export function isSetOutsideProfile(ctx: Context, id: string): boolean {
  const profile = optionalService<Profile>(ctx, 'profileContext')
  if (!profile) return false
  if (profile.overlays.some((patch) => patch.id === id && patch.config !== undefined)) return true

  // No service gives the rows of the home's patch. It sets this row if the config in force has no other source.
  const homePatch = join(profile.home, 'cordis.patch.yml')
  if (!existsSync(homePatch) || !readFileSync(homePatch, 'utf8').includes(id)) return false
  const rows = optionalService<ConfigEditor>(ctx, 'configEditor')?.configuration()
  const row = rows?.find(({ entry }) => entry.options.id === id)
  return (
    !!row && ![row.inherited, row.override].some((config) => isDeepStrictEqual(config, row.entry.options.config ?? {}))
  )
}
