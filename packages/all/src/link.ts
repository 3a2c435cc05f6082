import { existsSync, lstatSync, mkdirSync, readlinkSync, rmSync, symlinkSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'

/** A link that an earlier installation made: the profile has moved, or the meta-package came from elsewhere. */
function isOutdated(link: string, pluginDir: string): boolean {
  if (!lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink()) return false
  const target = resolve(dirname(link), readlinkSync(link))
  return target !== pluginDir && target.endsWith(join('lib', 'plugins', basename(pluginDir)))
}

/**
 * Gives a carried plugin its package name in the profile, unless the single package is installed there.
 * The host finds a row's browser client, and the settings saved for the row, only by that name.
 */
export function linkPlugin(pluginDir: string, profileDir: string): void {
  const link = join(profileDir, 'node_modules', '@dsh-confer', basename(pluginDir))
  if (isOutdated(link, pluginDir)) rmSync(link, { force: true })
  mkdirSync(dirname(link), { recursive: true })
  try {
    symlinkSync(pluginDir, link, 'junction')
  } catch (error) {
    // The single package is there, or the link from an earlier start.
    if (!existsSync(link)) throw error
  }
}
