import { existsSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, renameSync } from 'node:fs'
import { createRequire } from 'node:module'
import { homedir } from 'node:os'
import { basename, dirname, join, resolve } from 'node:path'
import { execa, execaSync } from 'execa'
import which from 'which'
import { REPO_ROOT } from './packing.ts'
import { removeDir, tempDir } from './temp.ts'

/** `0.1` is DSH 0.1.0-rc.8, and `0.2` is DSH 0.2.1. */
export type HostLine = '0.1' | '0.2'

export interface DshCommand {
  line: HostLine
  file: string
  args: string[]
}

/** DeepSeek publishes DSH 0.2 as one executable, in the runtime of its Python SDK. */
const WHEEL = { name: 'deepseek-harness-runtime-bin', version: '0.2.1rc2' }
/** Not in the checkout, which may be under /tmp: the host runs itself in its sandbox, which hides that folder. */
const WHEEL_HOME = join(
  process.env.XDG_CACHE_HOME || join(homedir(), '.cache'),
  'dsh-confer',
  `${WHEEL.name}-${WHEEL.version}`,
)
const EXECUTABLE = /^deepseek-harness-sdk-runtime-[a-z\d]+-[a-z\d]+(\.exe)?$/

function commandOf(path: string): Omit<DshCommand, 'line'> {
  return /\.[cm]?js$/.test(path) ? { file: process.execPath, args: [path] } : { file: path, args: [] }
}

function fromWorkspace(): string {
  const manifestPath = createRequire(import.meta.url).resolve('@deepseek-ai/dsh/package.json')
  const { bin } = JSON.parse(readFileSync(manifestPath, 'utf8')) as { bin: { dsh: string } }
  return join(dirname(manifestPath), bin.dsh)
}

async function installWheel(): Promise<void> {
  const python = ['python3', 'python', 'py'].find((name) => which.sync(name, { nothrow: true }))
  if (!python) throw new Error('DSH 0.2 is published as a Python package, and there is no Python on your PATH.')

  mkdirSync(dirname(WHEEL_HOME), { recursive: true })
  const staging = mkdtempSync(`${WHEEL_HOME}-`)
  const wanted = `${WHEEL.name}==${WHEEL.version}`
  const flags = ['--quiet', '--disable-pip-version-check', '--no-deps', '--only-binary=:all:']
  try {
    const pip = await execa(python, ['-m', 'pip', 'install', ...flags, '--target', staging, wanted], { reject: false })
    if (pip.failed) throw new Error(`pip could not install DSH 0.2 (${wanted}): ${pip.stderr.split('\n').at(-1)}`)
    // Another process may have been quicker.
    if (!existsSync(WHEEL_HOME)) renameSync(staging, WHEEL_HOME)
  } finally {
    removeDir(staging)
  }
}

async function fromWheel(): Promise<string> {
  if (!existsSync(WHEEL_HOME)) await installWheel()
  const folder = join(WHEEL_HOME, 'deepseek_harness_runtime/runtime')
  const name = readdirSync(folder).find((file) => EXECUTABLE.test(file))
  if (!name) throw new Error(`${folder} holds no DSH executable. Delete ${WHEEL_HOME} to install it again.`)
  return join(folder, name)
}

/** The pinned host of a line. The first use of 0.2 installs it, and throws one line if that cannot be done. */
export async function findDsh(line: HostLine): Promise<DshCommand> {
  return { line, ...commandOf(line === '0.2' ? await fromWheel() : fromWorkspace()) }
}

/** Somebody's own host: a command on PATH, or the path of an executable or a script. It is asked for its version. */
export function dshAt(bin: string): DshCommand {
  const command = commandOf(basename(bin) === bin ? bin : resolve(REPO_ROOT, bin))
  const home = tempDir()
  const asked = execaSync(command.file, [...command.args, '--version'], { env: { DSH_HOME: home }, reject: false })
  removeDir(home)
  if (asked.failed) throw new Error(`DSH_BIN is "${bin}", which did not run: ${asked.stderr || asked.originalMessage}`)
  return { line: /^\D*0\.1\./.test(asked.stdout) ? '0.1' : '0.2', ...command }
}
