import { withDeadline } from '@dsh-confer/core/outcome'

export interface Bounds {
  ms: number
  /** Names the work in the error, as in "Reading a session". */
  label: string
  signal?: AbortSignal | undefined
  /** Whether the process should stay alive for the result. */
  keepAlive?: boolean
}

/** `withDeadline` for the index, where a failure is thrown and ends the whole pass. */
export async function within<T>(bounds: Bounds, work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const { ms, label, signal, keepAlive } = bounds
  const outcome = await withDeadline({ timeoutMs: ms, signals: [signal], unref: !keepAlive }, work)
  if (outcome.ok) return outcome.value
  signal?.throwIfAborted()
  const { cause, message } = outcome.failure
  throw new Error(cause === 'timeout' ? `${label} took longer than ${ms / 1000} s` : message)
}
