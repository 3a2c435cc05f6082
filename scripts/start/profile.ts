import { buildPackages, type Dsh, type PatchRow, type Profile } from '@dsh-confer/launcher'
import { isMap } from 'yaml'
import { PROFILE_PATCH, profileFile, type ProfileRef, readPatch, writePatch } from '../install/profile.ts'
import { installTarballs } from '../install/tarballs.ts'
import { pluginPackages } from '../packages.ts'

/** DSH 0.2 refuses to save a setting whose row is patched on the command line, so these go into the profile. */
function addMissingRows(target: ProfileRef, rows: PatchRow[]): void {
  const file = profileFile(target, PROFILE_PATCH)
  const patch = readPatch(file)
  const missing = rows.filter(({ id }) => !patch.contents.items.some((row) => isMap(row) && row.get('id') === id))
  if (missing.length === 0) return
  for (const row of missing) patch.add(patch.createNode(row))
  writePatch(file, patch)
}

/** Builds and installs the plugins. `defaults` are settings that the user may then change. */
export async function prepareProfile(dsh: Dsh, profile: Profile, defaults: PatchRow[]): Promise<void> {
  const packages = pluginPackages()
  const target = { home: dsh.options.home, profile }
  await buildPackages(packages)
  await installTarballs(target, packages, (tarballs) => dsh.plugin(profile, 'add', ...tarballs))
  addMissingRows(target, defaults)
}
