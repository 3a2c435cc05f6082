import { execFile, type ExecFileException } from 'node:child_process'
import { devNull } from 'node:os'
import { promisify } from 'node:util'

const OUTPUT_BYTES = 64 * 1024 * 1024
const SETTINGS = ['core.fsmonitor=false', `core.hooksPath=${devNull}`, 'core.splitIndex=false', 'core.safecrlf=false']
/** With no protocol allowed, a partial clone cannot start a program to fetch an object that it lacks. */
const ENVIRONMENT = { GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', GIT_OPTIONAL_LOCKS: '0', LC_ALL: 'C' }
/** A git hook that starts DSH hands down GIT_DIR and GIT_INDEX_FILE. Only what finds the user's own settings stays. */
const INHERITED = /^(?!GIT_)|^GIT_(?:CONFIG_(?:GLOBAL|SYSTEM|NOSYSTEM)|CEILING_DIRECTORIES)$/i

export interface GitOptions {
  cwd: string
  signal: AbortSignal
  input?: string
  env?: Record<string, string>
}

/** Runs git without a shell, and gives what it printed. Rejects with git's own words. */
export async function git(args: string[], options: GitOptions): Promise<string> {
  return run(args, options).catch(rethrow)
}

/** For a question that git answers with exit code 1 when there is no such thing. */
export async function gitOrNothing(args: string[], options: GitOptions): Promise<string | undefined> {
  return run(args, options).catch((error: ExecFileException) => (error.code === 1 ? undefined : rethrow(error)))
}

/** The items of git's `-z` output. */
export function itemsOf(output = ''): string[] {
  return output.split('\0').slice(0, -1)
}

export function inputOf(items: string[]): string {
  return items.map((item) => `${item}\0`).join('')
}

async function run(args: string[], { cwd, signal, input, env }: GitOptions): Promise<string> {
  const inherited = Object.entries(process.env).filter(([name]) => INHERITED.test(name))
  const running = promisify(execFile)('git', [...SETTINGS.flatMap((setting) => ['-c', setting]), ...args], {
    cwd,
    signal,
    env: { ...Object.fromEntries(inherited), ...ENVIRONMENT, ...env },
    maxBuffer: OUTPUT_BYTES,
    windowsHide: true,
  })
  // A git that exits before it has read everything says why by its exit code.
  running.child.stdin?.on('error', () => {}).end(input)
  return (await running).stdout
}

function rethrow(error: ExecFileException): never {
  throw new Error(error.stderr?.trim() || error.message, { cause: error })
}
