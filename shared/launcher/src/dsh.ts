import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { execa } from 'execa'
import type { DshCommand, HostLine } from './find-dsh.ts'
import type { PatchRow } from './offline.ts'
import { until } from './until.ts'

export type Profile = 'web' | 'headless'

export interface DshOptions {
  command: DshCommand
  home: string
  cwd: string
  /** The host's whole environment, to which only `DSH_HOME`, the telemetry switch and the picker hook are added. */
  env: NodeJS.ProcessEnv
  /** Applied in order. A string is the path of a patch file. */
  patch: (PatchRow | string)[]
}

export interface Exit {
  /** Absent if a signal ended the process. */
  exitCode: number | undefined
  stdout: string
  stderr: string
}

export interface DshProcess {
  exited: Promise<Exit>
  /** Standard output and error so far. */
  output(): string
  /** Writes the output so far, and all that follows. */
  forwardOutput(destination: NodeJS.WritableStream): void
  /** Resolves once the process is gone. One that ignores `SIGTERM` is killed. */
  stop(signal?: 'SIGTERM' | 'SIGKILL'): Promise<void>
}

export interface WebProcess extends DshProcess {
  /** The address as the host printed it. On DSH 0.2 it holds the token that logs a browser in. */
  url: string
}

const STOP_GRACE_MS = 15_000
const PICKER_HOOK = join(import.meta.dirname, 'picker-hook.cjs')
/** The 0.2 executable ships without the library that this row needs, and says so at length. */
const NO_OFFICE_PREVIEW = { id: 'office-to-pdf', disabled: true }
const WELCOME_NOTICE = { '0.1': '2026-08-13.1', '0.2': '2026-09-28.1' }

/** The `dsh` command, bound to a private home. */
export class Dsh {
  readonly options: DshOptions

  constructor(options: DshOptions) {
    this.options = options
  }

  /** `dsh plugin --profile <profile> …`. It runs pnpm, which needs the caller's own environment for its settings. */
  async plugin(profile: Profile, ...args: string[]): Promise<void> {
    const { command, home } = this.options
    // With hard links, an install in another home changes these files' ctime, and DSH 0.2 reloads them in open pages.
    const env = { DSH_HOME: home, pnpm_config_package_import_method: 'copy' }
    await execa(command.file, [...command.args, 'plugin', '--profile', profile, ...args], { env })
  }

  async dumpConfig(profile: Profile): Promise<string> {
    const { exitCode, stdout, stderr } = await this.#boot(profile, ['--dump-config']).exited
    if (exitCode !== 0) throw new Error(`dsh --dump-config failed:\n${stderr}`)
    return stdout
  }

  headless(task: string): DshProcess {
    return this.#boot('headless', [task])
  }

  /** Resolves once the app answers. Port 0 picks a free one. */
  async web(port: number): Promise<WebProcess> {
    const host = this.#boot('web', ['--no-open', '--host', '127.0.0.1', '--port', String(port)])
    let exit: Exit | undefined
    void host.exited.then((result) => (exit = result))
    async function servedUrl() {
      if (exit) throw new Error('it exited')
      const url = /^dsh web: (http\S+)\s/m.exec(host.output())?.[1]
      const response = url && (await fetch(new URL(url).origin, { method: 'HEAD' }).catch(() => undefined))
      return response ? url : undefined
    }
    try {
      return { ...host, url: await until('its address', servedUrl, 180_000) }
    } catch (error) {
      await host.stop()
      throw new Error(`DSH Web did not start: ${(error as Error).message}.\n${host.output() || exit?.stderr}`, {
        cause: error,
      })
    }
  }

  #patchArguments(profile: Profile): string[] {
    const folder = join(this.options.home, 'launch-patches')
    mkdirSync(folder, { recursive: true })
    const quiet = profile === 'web' && this.options.command.line === '0.2' ? [NO_OFFICE_PREVIEW] : []
    return [...quiet, ...this.options.patch].flatMap((patch, index) => {
      if (typeof patch === 'string') return ['--patch', resolve(patch)]
      const file = join(folder, `${index}.yml`)
      writeFileSync(file, JSON.stringify([patch]))
      return ['--patch', file]
    })
  }

  #boot(profile: Profile, args: string[]): DshProcess {
    const { command, home, cwd, env } = this.options
    const hook = command.line === '0.2' && {
      NODE_OPTIONS: `--require ${JSON.stringify(PICKER_HOOK)} ${env.NODE_OPTIONS ?? ''}`,
    }
    const child = execa(
      command.file,
      [...command.args, '--profile', profile, ...this.#patchArguments(profile), ...args],
      {
        cwd,
        env: { ...env, ...hook, DSH_HOME: home, DSH_TELEMETRY_DISABLED: '1' },
        extendEnv: false,
        stdin: 'ignore',
        reject: false,
        forceKillAfterDelay: STOP_GRACE_MS,
      },
    )
    let output = ''
    let forwardTo: NodeJS.WritableStream | undefined
    function onOutput(data: Buffer) {
      output += data
      forwardTo?.write(data)
    }
    child.stdout.on('data', onOutput)
    child.stderr.on('data', onOutput)
    const exited = child.then(({ exitCode, stdout, stderr, originalMessage }) => ({
      exitCode,
      stdout,
      // A command that could not be started has written nothing.
      stderr: stderr || (originalMessage ?? ''),
    }))
    return {
      exited,
      output: () => output,
      forwardOutput(destination) {
        destination.write(output)
        forwardTo = destination
      },
      async stop(signal = 'SIGTERM') {
        child.kill(signal)
        await exited
      },
    }
  }
}

/** Marks the host's welcome notice as read, unless the home already has settings. DSH 0.2 imports the file, once. */
export function skipWelcomeNotice(home: string, line: HostLine): void {
  const file = join(home, 'settings.yaml')
  mkdirSync(home, { recursive: true })
  if (existsSync(file) || existsSync(`${file}.imported`)) return
  writeFileSync(file, `ui-onboarding:\n  welcomeNoticeVersion: ${WELCOME_NOTICE[line]}\n`, { mode: 0o600 })
}
