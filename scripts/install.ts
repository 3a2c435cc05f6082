import { basename } from 'node:path'
import { resolveDshHome } from '@deepseek-ai/dsh-home-paths'
import { buildPackages } from '@dsh-confer/launcher'
import { fail } from './fail.ts'
import { refuseEarlierPlugins } from './install/earlier-plugins.ts'
import { parseOptions, USAGE } from './install/options.ts'
import { type DshPlugin, ownDshPlugin } from './install/own-dsh.ts'
import { confersIn, type ProfileRef } from './install/profile.ts'
import { restoreSettings, setSettingsAside } from './install/settings.ts'
import { deleteTarballs, installTarballs } from './install/tarballs.ts'
import { META, packageDirOf, pluginPackages } from './packages.ts'

const PLUGINS = pluginPackages().map((packageDir) => basename(packageDir))

const pluginsOf = (names: string[]) => (names.includes(META) ? PLUGINS : names)

async function install(target: ProfileRef, chosen: string[], dshPlugin: DshPlugin): Promise<void> {
  // A single package's code runs in place of the meta-package's copy, so it must be as new.
  const names = chosen.includes(META) ? [...new Set([...confersIn(target), ...chosen])] : chosen
  const packageDirs = names.map(packageDirOf)
  console.error(`Building ${names.join(', ')}…`)
  await buildPackages(packageDirs)
  await installTarballs(target, packageDirs, (tarballs) => dshPlugin(target.profile, 'add', ...tarballs))
  restoreSettings(target, pluginsOf(names))

  const { home, profile } = target
  console.log(`\nInstalled ${names.join(', ')} into the profile "${profile}" in ${home}. Restart DSH to load them.`)
  console.log(`To remove: npm run install-plugins -- --remove ${names.join(' ')} --profile ${profile}`)
}

async function remove(target: ProfileRef, chosen: string[], dshPlugin: DshPlugin): Promise<void> {
  const { home, profile } = target
  const installed = confersIn(target)
  const names = chosen.length > 0 ? chosen : installed
  const absent = names.find((name) => !installed.includes(name))
  if (absent !== undefined || names.length === 0) {
    const has = installed.length > 0 ? `It has: ${installed.join(', ')}.` : 'It has no Confer package.'
    throw new Error(`Nothing was removed from the profile "${profile}" in ${home}. ${has}`)
  }
  await dshPlugin(profile, 'remove', ...names.map((name) => `@dsh-confer/${name}`))
  deleteTarballs(target, names)
  console.log(`\nRemoved ${names.join(', ')} from the profile "${profile}" in ${home}. Restart DSH.`)

  const left = pluginsOf(confersIn(target))
  const gone = pluginsOf(names).filter((plugin) => !left.includes(plugin))
  const file = setSettingsAside(target, gone, left)
  if (file) console.log(`Their settings are kept in ${file}, and return when this command installs them again.`)
  if (file && gone.includes('swarm'))
    console.log('Its private sessions no longer hold for the swarm of other profiles.')
}

async function run(): Promise<void> {
  const options = parseOptions(process.argv.slice(2), PLUGINS, process.env)
  if (options === 'help') return console.log(USAGE)
  const { action, names, profiles } = options
  const dshPlugin = ownDshPlugin(process.env)
  const targets = profiles.map((profile) => ({ home: resolveDshHome(), profile }))
  if (action === 'install') for (const target of targets) refuseEarlierPlugins(target, pluginsOf(names))
  for (const target of targets) await (action === 'install' ? install : remove)(target, names, dshPlugin)
}

await run().catch(fail)
