import { existsSync } from 'node:fs'
import { delimiter, dirname, join, resolve } from 'node:path'
import { REPO_ROOT } from '@dsh-confer/launcher'
import { execa } from 'execa'
import which from 'which'

export type DshPlugin = (profile: string, command: 'add' | 'remove', ...args: string[]) => Promise<void>

/** `npm run` and `npx` put such folders ahead of the user's PATH. One of them has our pnpm. */
const PACKAGE_BINS = /[\\/]node_modules[\\/]\.bin[\\/]?$/
/** Has the DSH that the tests use, which is not the user's. */
const CHECKOUT_BINS = join(REPO_ROOT, 'node_modules', '.bin')

function findCommand(bin: string | undefined, folders: string[]): string[] {
  if (bin && /\.[cm]?js$/.test(bin) && existsSync(bin)) return [process.execPath, resolve(bin)]
  const path = folders.filter((folder) => resolve(folder) !== CHECKOUT_BINS).join(delimiter)
  const found = which.sync(bin || 'dsh', { path, nothrow: true })
  if (found) return [resolve(found)]
  if (bin) throw new Error(`DSH_BIN is "${bin}", which is not a command or a script.`)
  throw new Error(
    'There is no dsh on your PATH. Install DeepSeek Harness, or set DSH_BIN to its path. To try Confer without it: npm start',
  )
}

/**
 * The user's own `dsh plugin`. It gets their pnpm, which made their profiles, and ours only if they have none.
 * It always gets our Node, because theirs may be too old for pnpm and for DSH.
 */
export function ownDshPlugin(env: NodeJS.ProcessEnv): DshPlugin {
  const folders = (env.PATH ?? '').split(delimiter)
  const own = folders.filter((folder) => !PACKAGE_BINS.test(folder))
  const [file = '', ...prefix] = findCommand(env.DSH_BIN, [...own, ...folders])
  const PATH = [...new Set([dirname(process.execPath), ...own, ...folders])].join(delimiter)

  return async (profile, ...args) => {
    const { failed } = await execa(file, [...prefix, 'plugin', '--profile', profile, ...args], {
      env: { PATH },
      stdio: 'inherit',
      reject: false,
    })
    if (failed) throw new Error(`dsh could not change the profile "${profile}". Its messages are above.`)
  }
}
