import { globSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { CORE_SCHEMA, defineScalarTag, load, mergeTag } from 'js-yaml'
import { optionalService } from './services.ts'

/** A row, or a patch of one. */
export interface RowOptions {
  id?: string
  config?: unknown
  insert?: RowOptions[]
}

/** DSH 0.2 only. It saves settings in the profile's patch, where DSH 0.1 has one `settings.yaml` for the home. */
export interface Profile {
  name: string
  home: string
  patchPath: string
  /** The rows of the `--patch` files. */
  overlays: RowOptions[]
}

/** Only the host can evaluate a `!!js` value, so it reads as unset. */
const HOST_YAML = CORE_SCHEMA.withTags(
  mergeTag,
  defineScalarTag('tag:yaml.org,2002:js', { resolve: () => undefined, identify: () => false }),
)

export const profileOf = (ctx: Context) => optionalService<Profile>(ctx, 'profileContext')

function readHostYaml<T>(path: string): T | undefined {
  try {
    return load(readFileSync(path, 'utf8'), { schema: HOST_YAML }) as T
  } catch {
    // The file is absent, or broken in a way that the host reports itself.
    return undefined
  }
}

export function patchesIn(path: string): RowOptions[] {
  const patches = readHostYaml(path)
  return Array.isArray(patches) ? patches : []
}

export const homePatchesOf = ({ home }: Profile) => patchesIn(join(home, 'cordis.patch.yml'))

/** A row's section of the `settings.yaml` that DSH 0.1 left. DSH 0.2 renames the file on its first start. */
export function savedByOlderHost({ home }: Profile, id: string): unknown {
  const read = (name: string) => readHostYaml<Record<string, unknown>>(join(home, name))
  return (read('settings.yaml') ?? read('settings.yaml.imported'))?.[id]
}

/** A row's config in each other profile of this home that sets it, by the profile's name. */
export function configsInOtherProfiles(ctx: Context, id: string): [profile: string, config: unknown][] {
  const profile = profileOf(ctx)
  if (!profile) return []
  return globSync('profiles/*/cordis.patch.yml', { cwd: profile.home }).flatMap((path) => {
    const name = basename(dirname(path))
    if (name === profile.name) return []
    const config = patchesIn(join(profile.home, path)).findLast((patch) => patch.id === id && patch.config)?.config
    return config ? [[name, config]] : []
  })
}
