import { stoppedAt, wakeSession } from '@dsh-confer/core/host'
import { explain } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { failure, type Ending, type OpenAsk } from './ask.ts'
import { NOTES } from './notes.ts'
import { askACopy } from './via-copy.ts'
import { askTheSession } from './via-session.ts'

const LEFT_STOPPED_MS = 5 * 60_000
const TRY_A_COPY = 'Try via "copy", which wakes nobody.'

/** Puts a question to its target. If that cannot be woken, or should not be, a copy answers where the caller allows. */
export async function reachTarget(runtime: Runtime, open: OpenAsk, signal: AbortSignal): Promise<Ending> {
  if (open.ask.via === 'copy') return askACopy(runtime, open, signal)
  const woken = await wakeSession(runtime.ctx, open.ask.targetSessionId, signal)
  signal.throwIfAborted()
  if (woken.ok && Date.now() - (stoppedAt(woken.value) ?? 0) >= LEFT_STOPPED_MS) {
    return askTheSession(runtime.ctx, woken.value, open, signal)
  }
  if (open.mayUseCopy) {
    open.update({ via: 'copy', copyBecause: woken.ok ? 'stopped' : 'closed' })
    return askACopy(runtime, open, signal)
  }
  const { en, zh } = woken.ok ? NOTES.justStopped : explain(woken.failure)
  return failure(woken.ok ? 'target-stopped' : 'delivery-failed', { en: `${en} ${TRY_A_COPY}`, zh })
}
