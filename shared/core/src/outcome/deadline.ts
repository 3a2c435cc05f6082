import { failureOfError } from './localized-error.ts'
import { failed, succeeded, type Failed, type Outcome } from './outcome.ts'

export interface Limits {
  timeoutMs: number
  /** Any of these ends the wait as `stopped`. */
  signals?: (AbortSignal | undefined)[]
  /** For background work: the deadline does not keep the process alive. */
  unref?: boolean
}

/**
 * Runs `work` until it settles, the deadline passes or a signal fires. Never rejects, and returns on time even
 * if `work` ignores its signal.
 *
 * `work` gets a controller of its own with a fresh Error. Passing the Turn's signal to `fetch`, even through
 * `AbortSignal.any`, lets it alter the abort reason, and the host then cannot log the end of the Turn.
 */
export async function withDeadline<T>(limits: Limits, work: (signal: AbortSignal) => Promise<T>): Promise<Outcome<T>> {
  const signals = (limits.signals ?? []).filter((signal) => signal !== undefined)
  const stopped = failed('stopped')
  if (signals.some((signal) => signal.aborted)) return stopped

  const controller = new AbortController()
  const interruption = Promise.withResolvers<Failed>()
  const interrupt = (outcome: Failed) => {
    interruption.resolve(outcome)
    controller.abort(new Error(outcome.failure.message))
  }
  const stop = () => interrupt(stopped)
  const timeOut = () => interrupt(timedOut(limits.timeoutMs))

  const timer = setTimeout(timeOut, limits.timeoutMs)
  if (limits.unref) timer.unref()
  for (const signal of signals) signal.addEventListener('abort', stop)
  try {
    return await Promise.race([interruption.promise, work(controller.signal).then(succeeded)])
  } catch (error) {
    return { ok: false, failure: failureOfError(error) }
  } finally {
    clearTimeout(timer)
    for (const signal of signals) signal.removeEventListener('abort', stop)
  }
}

function timedOut(timeoutMs: number): Failed {
  const seconds = timeoutMs / 1000
  return failed('timeout', { en: `No result within ${seconds} s.`, zh: `${seconds} 秒内没有得到结果。` })
}
