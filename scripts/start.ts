import { existsSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { Dsh, skipWelcomeNotice } from '@dsh-confer/launcher'
import { fail } from './fail.ts'
import { findHost, homeName } from './start/host.ts'
import { setUpModel } from './start/model.ts'
import { parseOptions, USAGE } from './start/options.ts'
import { prepareProfile } from './start/profile.ts'
import { checkPortIsFree, runHeadless, runWeb } from './start/run.ts'
import { prepareWorkspace } from './start/workspace.ts'

const INTERRUPTED_EXIT_CODE = 130

async function start(interrupted: AbortSignal): Promise<number> {
  const options = parseOptions(process.argv.slice(2), process.env)
  if (options === 'help') {
    console.log(USAGE)
    return 0
  }
  const { run, patches } = options
  const missingPatch = patches.find((path) => !existsSync(path))
  if (missingPatch !== undefined) throw new Error(`--patch ${resolve(missingPatch)} does not exist.`)
  if (run.kind === 'web') await checkPortIsFree(run.port)

  const stateDir = resolve(options.stateDir)
  const cwd = prepareWorkspace(stateDir, options.workspace)
  const command = await findHost(options.host)
  const home = join(stateDir, homeName(options.model.kind, command.line))
  await using model = await setUpModel(options.model, command.line)
  const dsh = new Dsh({ command, home, cwd, env: model.env, patch: [...model.patch, ...patches] })

  console.error(
    `Model: ${model.description}\nWorkspace: ${cwd}\nDSH ${command.line} home: ${home}\nBuilding and installing the plugins…`,
  )
  skipWelcomeNotice(home, command.line)
  await prepareProfile(dsh, run.kind, model.defaults)
  interrupted.throwIfAborted()

  const launch = { dsh, isDemo: options.model.kind === 'demo', interrupted }
  // Awaited, so that the demo model outlives the host.
  return await (run.kind === 'web' ? runWeb(launch, run.port) : runHeadless(launch, run.task))
}

const interruption = new AbortController()
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => interruption.abort())

try {
  process.exitCode = await start(interruption.signal)
} catch (error) {
  if (interruption.signal.aborted) process.exitCode = INTERRUPTED_EXIT_CODE
  else fail(error)
}
