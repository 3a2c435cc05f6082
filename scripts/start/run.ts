import { once } from 'node:events'
import { createServer } from 'node:net'
import { setTimeout as sleep } from 'node:timers/promises'
import { type Dsh, type DshProcess, Rpc } from '@dsh-confer/launcher'
import { SCENES } from '../demo/script.ts'
import { seedSessions } from '../demo/seed.ts'

export interface Launch {
  dsh: Dsh
  isDemo: boolean
  interrupted: AbortSignal
}

/** Ctrl-C reaches the host too, and a second signal would make it skip its shutdown. */
const OWN_SHUTDOWN_MS = 2000

async function waitForExit(host: DshProcess, interrupted: AbortSignal) {
  const interruption = interrupted.aborted ? undefined : once(interrupted, 'abort')
  await Promise.race([host.exited, interruption])
  await Promise.race([host.exited, sleep(OWN_SHUTDOWN_MS, undefined, { ref: false })])
  await host.stop()
  return host.exited
}

export async function checkPortIsFree(port: number): Promise<void> {
  const probe = createServer().listen(port, '127.0.0.1')
  try {
    await once(probe, 'listening')
  } catch (error) {
    throw new Error(`Port ${port} cannot be used (${(error as Error).message}). Try: npm start -- --port 0`, {
      cause: error,
    })
  }
  await once(probe.close(), 'close')
}

function demoPrompts(): string {
  const prompts = SCENES.map(({ plugin, prompt }) => `  ${plugin}\n    ${prompt}`)
  return `Paste any of these prompts:\n\n${prompts.join('\n')}\n\nFor a real model, see: npm start -- --help\n`
}

/** Prints the answer alone on standard output, and returns the host's exit code. */
export async function runHeadless({ dsh, isDemo, interrupted }: Launch, task: string): Promise<number> {
  async function runTask(text: string) {
    interrupted.throwIfAborted()
    const exit = await waitForExit(dsh.headless(text), interrupted)
    // A host that was told to stop may exit with 0.
    interrupted.throwIfAborted()
    return exit
  }
  if (isDemo) {
    await seedSessions(dsh.options.home, async ({ prompt }) => {
      const { exitCode, stderr } = await runTask(prompt)
      if (exitCode !== 0) throw new Error(`The demo's earlier session could not be made.\n${stderr}`)
    })
  }
  const { exitCode, stdout, stderr } = await runTask(task)
  if (stdout) console.log(stdout)
  if (stderr) console.error(stderr)
  return exitCode ?? 1
}

async function furnish({ dsh, isDemo }: Launch, url: string): Promise<void> {
  const rpc = await Rpc.connect(url, dsh.options.cwd)
  await rpc.createWorkspace()
  if (!isDemo) return
  await seedSessions(dsh.options.home, async ({ title, prompt }) => {
    await rpc.prompt(await rpc.createSession({ title }), prompt)
  })
}

export async function runWeb(launch: Launch, port: number): Promise<number> {
  const host = await launch.dsh.web(port)
  host.forwardOutput(process.stderr)
  // Another host's API may differ, and the app is still usable then.
  const furnished = furnish(launch, host.url).catch((error: Error) => {
    if (launch.interrupted.aborted) return
    console.error(`Choose the workspace ${launch.dsh.options.cwd} in the app; it could not be set up: ${error.message}`)
  })
  const exit = waitForExit(host, launch.interrupted)
  await furnished
  if (!launch.interrupted.aborted) {
    console.log(`\nConfer is running at ${host.url} (Ctrl-C stops it)\n`)
    if (launch.isDemo) console.log(demoPrompts())
  }
  const { exitCode } = await exit
  if (launch.interrupted.aborted) return 0
  console.error('DSH Web has stopped.')
  return exitCode ?? 1
}
