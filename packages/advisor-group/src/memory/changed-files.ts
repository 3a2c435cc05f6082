import type { Agent } from '@dsh-confer/core/host'
import * as v from 'valibot'
import { attach, FILE_LIMIT } from '../attachments/attach.ts'
import type { ActiveRun } from '../discussion/active-run.ts'
import type { Plugin } from '../plugin.ts'
import type { AdvisorRun, FileVersion, Message } from '../wire.ts'

const ReadCall = v.pipe(v.string(), v.parseJson(), v.object({ file_path: v.string() }))

/** Notes the version of each file that an answer's advisor read for itself, if its run may be remembered. */
export async function noteFilesRead({ runtime, agent, run, signal }: ActiveRun, { tools }: Message): Promise<void> {
  if (!run.workspace) return
  const files = tools.flatMap(({ name, state, input }) => {
    const call = v.safeParse(ReadCall, input)
    return name === 'read' && state === 'done' && call.success ? call.output.file_path : []
  })
  for (const { name, digest } of await attach(runtime, agent, { files }, signal)) {
    const known = (run.filesRead ??= [])
    if (digest && known.length < FILE_LIMIT && !known.some((file) => file.name === name)) known.push({ name, digest })
  }
}

/** The files that were sent to an earlier run, or that its advisors read, which are no longer as they were. */
export async function changedFiles(
  { runtime }: Plugin,
  { run, earlier }: { run: AdvisorRun; earlier: AdvisorRun },
  { agent, signal }: { agent: Agent; signal: AbortSignal },
): Promise<string[]> {
  const { attachments: sent = [], filesRead = [] } = earlier
  const reread = await attach(runtime, agent, { files: filesRead.map(({ name }) => name) }, signal)
  return [...new Set([...namesNotIn(sent, run.attachments ?? []), ...namesNotIn(filesRead, reread)])]
}

function namesNotIn(before: FileVersion[], now: FileVersion[]): string[] {
  return now
    .filter(({ name, digest }) => !before.some((file) => file.name === name && file.digest === digest))
    .map(({ name }) => name)
}
