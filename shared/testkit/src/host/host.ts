import { randomUUID } from 'node:crypto'
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import {
  buildPackages,
  Dsh,
  dshAt,
  type DshCommand,
  type DshProcess,
  type Exit,
  findDsh,
  type HostLine,
  noWebSearch,
  packPackage,
  type PatchRow,
  type Profile,
  readManifest,
  removeDir,
  REPO_ROOT,
  Rpc,
  skipWelcomeNotice,
  systemEnvironment,
  type WebProcess,
} from '@dsh-confer/launcher'
import { type ModelServer, type Script, ScriptedModel, serveModel } from '@dsh-confer/launcher/model'
import { type PluginRoutes, pluginRoutes } from '../plugin-routes.ts'

export interface HostOptions {
  /** Default: the host in `DSH_BIN`, or else the line in `CONFER_DSH`, or else 0.2. */
  dsh?: HostLine
  /** Folder names under `packages/`, or absolute package folders. */
  plugins?: string[]
  script?: Script
  /** Rows, or paths of patch files. */
  patch?: (PatchRow | string)[]
  /** Text files for the workspace, by relative path. */
  files?: Record<string, string>
  env?: Record<string, string>
}

export function packageDirOf(plugin: string): string {
  return resolve(REPO_ROOT, 'packages', plugin)
}

function chooseHost(line: string | undefined): Pick<DshCommand, 'line'> | DshCommand {
  const { DSH_BIN, CONFER_DSH } = process.env
  if (!line && DSH_BIN) return dshAt(DSH_BIN)
  const chosen = line || CONFER_DSH || '0.2'
  if (chosen !== '0.1' && chosen !== '0.2') throw new Error(`CONFER_DSH must be 0.1 or 0.2, not "${chosen}".`)
  return { line: chosen }
}

/** The real `dsh` with a private home, a scripted model on loopback, and no way out to a provider. */
export class Host {
  readonly #root = join(realpathSync(tmpdir()), `confer-${randomUUID().slice(0, 8)}`)
  readonly home = join(this.#root, 'home')
  readonly workspace = join(this.#root, 'workspace')
  readonly model: ScriptedModel
  /** Read at each start. */
  patch: (PatchRow | string)[]

  readonly #options: HostOptions
  #chosen: ReturnType<typeof chooseHost>
  /** Tarballs by package name. A profile gets them when it is first used. */
  readonly #tarballs = new Map<string, string>()
  readonly #profiles = new Set<Profile>()
  readonly #processes: DshProcess[] = []
  #prepared: Promise<void> | undefined
  #server: ModelServer | undefined
  #web: WebProcess | undefined
  #rpc: Rpc | undefined

  constructor(options: HostOptions = {}) {
    this.#options = options
    this.#chosen = chooseHost(options.dsh)
    this.model = new ScriptedModel(options.script)
    this.patch = options.patch ?? []
  }

  get line(): HostLine {
    return this.#chosen.line
  }

  /** The id of the default model. The other is `deepseek-v4-pro`. */
  get defaultModel(): string {
    return this.line === '0.2' ? 'deepseek-flash' : 'deepseek-v4-flash'
  }

  /** The preset under which the model calls tools from a program. */
  get codePreset(): string {
    return this.line === '0.2' ? 'ptc' : 'code'
  }

  /** The web app's origin. It stays the same across restarts. */
  get url(): string {
    if (!this.#web) throw new Error('DSH Web has not been started')
    return new URL(this.#web.url).origin
  }

  /** The scripted model's base URL, for routes of your own. */
  get modelUrl(): string {
    if (!this.#server) throw new Error('The host has not been started')
    return this.#server.url
  }

  get rpc(): Rpc {
    if (!this.#rpc) throw new Error('DSH Web has not been started')
    return this.#rpc
  }

  /** All that the host has printed, over every run. */
  get output(): string {
    return this.#processes.map((process) => process.output()).join('')
  }

  routes(base: string): PluginRoutes {
    return pluginRoutes(this.url, base, this.rpc.cookie)
  }

  /** Builds, packs and installs with `dsh plugin add`. A running host needs a restart to see it. */
  async add(...plugins: string[]): Promise<void> {
    await this.#prepare()
    const tarballs = await this.#pack(plugins)
    for (const profile of this.#profiles) await (await this.dsh()).plugin(profile, 'add', ...tarballs)
  }

  async remove(...plugins: string[]): Promise<void> {
    await this.#prepare()
    const names = plugins.map((plugin) => readManifest(packageDirOf(plugin)).name)
    for (const name of names) if (!this.#tarballs.delete(name)) throw new Error(`${name} is not installed`)
    for (const profile of this.#profiles) await (await this.dsh()).plugin(profile, 'remove', ...names)
  }

  async dumpConfig(profile: Profile = 'web'): Promise<string> {
    return (await this.#use(profile)).dumpConfig(profile)
  }

  async headless(task: string): Promise<Exit> {
    const run = (await this.#use('headless')).headless(task)
    this.#processes.push(run)
    return run.exited
  }

  /** Starts DSH Web, first stopping it if it runs. */
  async start(): Promise<void> {
    await this.stop()
    const port = this.#web ? Number(new URL(this.url).port) : 0
    this.#web = await (await this.#use('web')).web(port)
    this.#processes.push(this.#web)
    this.#rpc = await Rpc.connect(this.#web.url, this.workspace)
    await this.rpc.createWorkspace()
  }

  /** Stops the host. From its next start, the same home is opened by this line. */
  async switchTo(line: HostLine): Promise<void> {
    await this.stop()
    this.#chosen = { line }
  }

  async stop(): Promise<void> {
    await this.#web?.stop()
  }

  /** A crash: `kill -9`. */
  async kill(): Promise<void> {
    await this.#web?.stop('SIGKILL')
  }

  restart(): Promise<void> {
    return this.start()
  }

  async dispose(): Promise<void> {
    await Promise.all(this.#processes.map((process) => process.stop()))
    await this.#server?.close()
    this.#server = undefined
    removeDir(this.#root)
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.dispose()
  }

  /** The `dsh` command on this home. */
  async dsh(): Promise<Dsh> {
    await this.#prepare()
    const command = 'file' in this.#chosen ? this.#chosen : await findDsh(this.line)
    const env = {
      ...systemEnvironment(),
      // The host reads skills and credentials from the user's home folder.
      HOME: this.#root,
      USERPROFILE: this.#root,
      DEEPSEEK_API_KEY: 'scripted',
      DEEPSEEK_BASE_URL: this.modelUrl,
      DEEPSEEK_SEARCH_BASE_URL: this.modelUrl,
      ...this.#options.env,
    }
    return new Dsh({
      command,
      home: this.home,
      cwd: this.workspace,
      env,
      patch: [...noWebSearch(this.line), ...this.patch],
    })
  }

  async #use(profile: Profile): Promise<Dsh> {
    const dsh = await this.dsh()
    if (!this.#profiles.has(profile) && this.#tarballs.size > 0) {
      await dsh.plugin(profile, 'add', ...this.#tarballs.values())
    }
    this.#profiles.add(profile)
    return dsh
  }

  #prepare(): Promise<void> {
    this.#prepared ??= this.#createHome()
    return this.#prepared
  }

  async #createHome(): Promise<void> {
    mkdirSync(this.workspace, { recursive: true })
    for (const [path, text] of Object.entries(this.#options.files ?? {})) {
      mkdirSync(dirname(join(this.workspace, path)), { recursive: true })
      writeFileSync(join(this.workspace, path), text)
    }
    skipWelcomeNotice(this.home, this.line)
    this.#server = await serveModel(this.model)
    await this.#pack(this.#options.plugins ?? [])
  }

  async #pack(plugins: string[]): Promise<string[]> {
    const packageDirs = plugins.map(packageDirOf)
    await buildPackages(packageDirs)
    // A new folder, so that pnpm cannot take an update for the tarball that it has.
    const folder = mkdtempSync(join(this.#root, 'tarballs-'))
    const tarballs: string[] = []
    for (const packageDir of packageDirs) {
      const tarball = await packPackage(packageDir, folder)
      this.#tarballs.set(readManifest(packageDir).name, tarball)
      tarballs.push(tarball)
    }
    return tarballs
  }
}
