import { parseArgs } from 'node:util'
import { META } from '../packages.ts'

export const USAGE = `Usage: npm run install-plugins -- [plugin…] [options]

Builds the named plugins, or all four, and installs them into your own DeepSeek Harness. Run it again to update them.
The name "all" installs @dsh-confer/all, one package that holds all four.

  --profile <name>   The DSH profile (default web); may be repeated
  --remove           Remove the named packages, or every Confer package
  --help             Show this text

It uses the dsh on your PATH, or the one in DSH_BIN, and your DSH_HOME (default ~/.dsh).`

export interface InstallOptions {
  action: 'install' | 'remove'
  /** Packages, by their folder names. For removal, none means every one. */
  names: string[]
  profiles: string[]
}

/** Throws a message for the user. `known` holds the plugins' folder names. */
export function parseOptions(args: string[], known: string[], env: NodeJS.ProcessEnv): InstallOptions | 'help' {
  const { values, positionals } = parseArgs({
    args,
    options: {
      profile: { type: 'string', multiple: true },
      remove: { type: 'boolean' },
      help: { type: 'boolean', short: 'h' },
    },
    allowPositionals: true,
  })
  if (values.help) return 'help'
  // Without the `--`, npm keeps an option for itself, and the command would do something else than was asked.
  if (env.npm_config_profile || env.npm_config_remove) {
    throw new Error('Put options after --, as in: npm run install-plugins -- --profile headless')
  }

  const names = [...new Set(positionals.map((name) => name.replace('@dsh-confer/', '')))]
  const unknown = names.find((name) => name !== META && !known.includes(name))
  if (unknown !== undefined) throw new Error(`There is no plugin "${unknown}". Choose from: ${known.join(', ')}, all.`)
  const profiles = [...new Set(values.profile ?? ['web'])]
  const badProfile = profiles.find((profile) => !/^[^./\\][^/\\]*$/.test(profile))
  if (badProfile !== undefined) throw new Error(`--profile needs a name, such as web or headless, not "${badProfile}".`)

  if (values.remove) return { action: 'remove', names, profiles }
  return { action: 'install', names: names.length > 0 ? names : known, profiles }
}
