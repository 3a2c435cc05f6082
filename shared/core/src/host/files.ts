import { randomUUID } from 'node:crypto'
import { relative, sep } from 'node:path'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { optionalService } from './services.ts'
import { workingDirectoryOf } from './working-directory.ts'

type Target = { displayPath: string }

/** The part of the host's `fs` service that both lines have. */
interface FileSystem {
  resolve(path: string, options: { cwd?: string; signal: AbortSignal }): Promise<Target>
  processPath(target: Target): string
  contains(parent: Target, child: Target): boolean
  stat(target: Target, signal: AbortSignal): Promise<{ type: string; size?: number } | undefined>
  readText(target: Target, signal: AbortSignal): Promise<string>
}

export interface SessionFile {
  /** With links followed and forward slashes: from the working directory, or whole if it is outside the workspace. */
  path: string
  inWorkspace: boolean
  /** Absent if nothing is there. */
  info?: { type: string; size?: number }
  /** Rejects if the session may not read it, or if it is not text. It does not count as read by the agent. */
  read(): Promise<string>
}

/** Finds a path as the session's own `read` tool would. */
export async function findSessionFile(agent: Agent, path: string, signal: AbortSignal): Promise<SessionFile> {
  const fs = optionalService<FileSystem>(agent.ctx, 'fs')
  if (!fs) throw new Error('This host has no file system.')
  const cwd = workingDirectoryOf(agent.ctx, agent.session)
  const resolve = (from: string) => fs.resolve(from, { cwd, signal })
  const [target, here, root] = await Promise.all([
    resolve(path),
    resolve('.'),
    resolve(agent.session.header.cwd ?? '.'),
  ])
  const inWorkspace = fs.contains(here, target) || fs.contains(root, target)
  const whole = fs.processPath(target)
  const shown = (inWorkspace ? relative(fs.processPath(here), whole) || '.' : whole).replaceAll(sep, '/')
  return {
    path: shown,
    inWorkspace,
    info: await fs.stat(target, signal),
    async read() {
      for (const spelling of new Set([path, shown])) await askToRead(agent, spelling, signal)
      return fs.readText(target, signal)
    },
  }
}

/**
 * Puts a `read` call to the session's hooks and guards, and ends it once they have let it pass. If the tool ran, the
 * host would take the file as seen by the agent, and let it overwrite the file unread.
 */
async function askToRead(agent: Agent, path: string, signal: AbortSignal): Promise<void> {
  const callId = `confer-${randomUUID()}` as ToolExecution['callId']
  let passed = false
  const stopListening = agent.ctx.on(
    'tools/execute',
    async (execution, next) => {
      if (execution.callId !== callId) return next()
      passed = true
      return { isError: true, error: { message: 'Not run.' }, content: [] }
    },
    { prepend: true },
  )
  // Presets that run code take a call to another tool only from inside a parent call.
  const parent = Symbol() as ToolExecution['token']
  const call = { callId, name: 'read', arguments: { file_path: path }, agent, parent, signal }
  const result = await agent.ctx.tools.execute(call).finally(stopListening)
  if (!passed) throw new Error(result.error?.message)
}
