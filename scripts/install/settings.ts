import { rmSync } from 'node:fs'
import { isMap } from 'yaml'
import { mountedRows, packageDirOf } from '../packages.ts'
import { PROFILE_PATCH, profileFile, type ProfileRef, readPatch, writePatch } from './profile.ts'

const SET_ASIDE = 'confer-removed.patch.yml'

/** Moves the plugins' rows to the top of another patch, where rows that are already there outrank them. */
function moveRows(plugins: string[], from: string, to: string): boolean {
  const ids: unknown[] = plugins.flatMap((plugin) => mountedRows(packageDirOf(plugin))).map(({ id }) => id)
  const source = readPatch(from)
  const rows = source.contents.items.filter((row) => isMap(row) && ids.includes(row.get('id')))
  if (rows.length === 0) return false
  const destination = readPatch(to)
  destination.contents.items.unshift(...rows)
  source.contents.items = source.contents.items.filter((row) => !rows.includes(row))
  writePatch(to, destination)
  writePatch(from, source)
  return true
}

/**
 * DSH 0.2 saves settings as rows of the profile's patch, and warns of each whose plugin is gone.
 * Returns the file that now holds them, if there were any.
 */
export function setSettingsAside(target: ProfileRef, gone: string[], left: string[]): string | undefined {
  const [patch, file] = [profileFile(target, PROFILE_PATCH), profileFile(target, SET_ASIDE)]
  // The advisors' row may hold the swarm's settings, private sessions among them.
  const swarmReadsAdvisors =
    left.includes('swarm') &&
    readPatch(patch).contents.items.some((row) => isMap(row) && row.hasIn(['config', 'swarm']))
  const unused = gone.filter((plugin) => plugin !== 'advisor-group' || !swarmReadsAdvisors)
  return moveRows(unused, patch, file) ? file : undefined
}

export function restoreSettings(target: ProfileRef, plugins: string[]): void {
  const file = profileFile(target, SET_ASIDE)
  const moved = moveRows(plugins, file, profileFile(target, PROFILE_PATCH))
  if (moved && readPatch(file).contents.items.length === 0) rmSync(file)
}
