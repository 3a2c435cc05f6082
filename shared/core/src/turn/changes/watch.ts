import type { Session } from '@deepseek-ai/dsh-session'
import type { ToolExecution } from '@deepseek-ai/dsh-tools'
import { readOnlyTools } from '../../calls/read-only.ts'
import { eventsOf } from '../../host/log.ts'
import { isConferTool, sharedState } from '../../host/registry.ts'
import { isSubagent } from '../../host/sessions.ts'
import { fileWrittenBy } from '../../host/tools.ts'
import { workingDirectoryOf } from '../../host/working-directory.ts'
import { withDeadline } from '../../outcome/deadline.ts'
import { succeeded, type Outcome } from '../../outcome/outcome.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import { stepsNewestFirst } from '../steps.ts'
import { Recorder, UNKNOWN } from './recorder.ts'
import type { CallPosition, Changes } from './types.ts'

/** Longer than the recorder takes to give up. */
const WAIT_MS = 30_000

const shared = sharedState('changes', () => ({
  watchers: new Set<{ wanted(session: Session): boolean }>(),
  recorders: new Map<Session, Recorder>(),
  /** The first plugin to see a call records it for all. */
  seen: new WeakSet<ToolExecution>(),
}))

export const canWrite = (tool: string) => !readOnlyTools({ seesImages: true }).includes(tool) && !isConferTool(tool)

/**
 * Records what Turns change, in the sessions that some plugin `wanted`. A subagent's work is part of its caller's.
 * The host's `workspaceChanges` cannot do this: it compares only the two ends of a Turn, once the answer is out.
 */
export function watchChanges(runtime: Runtime, wanted: (session: Session) => boolean = () => false): void {
  const { ctx } = runtime
  ctx.effect(() => {
    const watcher = { wanted }
    shared.watchers.add(watcher)
    return async () => {
      shared.watchers.delete(watcher)
      if (shared.watchers.size === 0) await Promise.all([...shared.recorders.keys()].map(forget))
    }
  })
  ctx.on('session/disposed', (session) => runtime.background('Removing snapshots', forget(session)))

  ctx.on('tools/execute', async (execution, next) => {
    const session = execution.agent?.session
    if (!session || isSubagent(session.header) || !canWrite(execution.name) || shared.seen.has(execution)) return next()
    shared.seen.add(execution)

    const recorder = recorderOf(runtime, session)
    const position = eventsOf(session).findLast((event) => event.type === 'step/start')?.data
    const isWanted = position && [...shared.watchers].some((watcher) => watcher.wanted(session))
    const call = isWanted ? { turn: position.turn, step: position.step, callId: execution.callId } : undefined
    const file = fileWrittenBy(execution)
    const ready = Promise.all([call && recorder.beforeCall(call), file && recorder.noteEdit(file)])
    await withDeadline({ timeoutMs: WAIT_MS, signals: [execution.signal] }, () => ready)
    try {
      return await next()
    } finally {
      if (call) recorder.afterCall(call)
    }
  })
}

/**
 * What a Turn changed. With `after`, what changed from the end of that call, which may be an earlier Turn's, to this
 * Turn's last write. It fails if that was not recorded, as after a restart.
 */
export async function turnChanges(
  session: Session,
  { turn, after }: { turn: number; after?: CallPosition },
): Promise<Outcome<Changes>> {
  const recorder = shared.recorders.get(session)
  const recorded = await recorder?.changes(turn, after)
  if (recorded) return recorded
  if (after || hasWriter(session, turn)) return UNKNOWN
  return succeeded({ source: 'file-tools', cwd: recorder?.cwd ?? session.header.cwd ?? '', files: [] })
}

/** What the file tools have done in a session since the host started. */
export async function fileToolChanges(session: Session, cwd: string): Promise<Outcome<Changes>> {
  const recorder = shared.recorders.get(session)
  return recorder?.cwd === cwd ? recorder.fileToolChanges() : succeeded({ source: 'file-tools', cwd, files: [] })
}

function hasWriter(session: Session, turn: number): boolean {
  for (const step of stepsNewestFirst(eventsOf(session))) {
    if (step.turn < turn) break
    if (step.turn === turn && step.calls.some(({ name }) => canWrite(name))) return true
  }
  return false
}

function recorderOf(runtime: Runtime, session: Session): Recorder {
  const cwd = workingDirectoryOf(runtime.ctx, session)
  const known = shared.recorders.get(session)
  if (known?.cwd === cwd) return known
  runtime.background('Removing snapshots', forget(session))
  const recorder = new Recorder(cwd, (message) => runtime.warn(message))
  shared.recorders.set(session, recorder)
  return recorder
}

async function forget(session: Session): Promise<void> {
  const recorder = shared.recorders.get(session)
  shared.recorders.delete(session)
  await recorder?.close()
}
