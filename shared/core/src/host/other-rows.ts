import type { Context } from '@deepseek-ai/cordis'
import { homePatchesOf, patchesIn, profileOf, type RowOptions, savedByOlderHost } from './profile.ts'
import { optionalService } from './services.ts'

interface Loader {
  entries(): Iterable<{ options: RowOptions }>
}

const configsIn = (rows: RowOptions[], id: string) =>
  rows.flatMap((row) => (row.id === id && !row.insert && row.config !== undefined ? [row.config] : []))

/**
 * Every config written for a row, weakest first, whether or not its plugin is installed: the row itself, the patches
 * that name it, and its section of `settings.yaml`.
 */
export function configsWrittenFor(ctx: Context, id: string): unknown[] {
  const rows = Array.from(optionalService<Loader>(ctx, 'loader')?.entries() ?? [], (entry) => entry.options)
  const profile = profileOf(ctx)
  if (profile) {
    // DSH 0.2 forgets a patch that matches no row, so its files are read again.
    const patches = [...patchesIn(profile.patchPath), ...homePatchesOf(profile), ...profile.overlays]
    return [savedByOlderHost(profile, id), ...configsIn([...rows, ...patches], id)]
  }
  const patches = rows.flatMap((row) => (row.config as { patches?: RowOptions[] } | undefined)?.patches ?? [])
  // DSH 0.1 offers no other way to a section that nobody has registered.
  const saved = optionalService<{ document?: Record<string, unknown> }>(ctx, 'settings')?.document?.[id]
  return [...configsIn([...rows, ...patches], id), saved]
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
  const profile = profileOf(ctx)
  return !!profile && configsIn([...homePatchesOf(profile), ...profile.overlays], id).length > 0
}

/** Resolves once every row has started. Until then the host saves no setting. */
export async function allRowsStarted(ctx: Context): Promise<void> {
  await optionalService<{ await(): Promise<void> }>(ctx, 'loader')?.await()
}
