import { existsSync, mkdirSync, rmSync, symlinkSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'

/**
 * Gives a carried plugin its package name in the profile, unless the single package is installed there.
 * The host finds a row's browser client, and the settings saved for the row, only by that name.
 */
export function linkPlugin(pluginDir: string, profileDir: string): void {
  const link = join(profileDir, 'node_modules', '@dsh-confer', basename(pluginDir))
  if (existsSync(link)) return
  mkdirSync(dirname(link), { recursive: true })
  // A link may be left from before the profile was moved.
  rmSync(link, { force: true })
  try {
    symlinkSync(pluginDir, link, 'junction')
  } catch (error) {
    // Another process of this profile may have just made it.
    if (!existsSync(link)) throw error
  }
}
