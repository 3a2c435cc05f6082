import type { Run } from './run.ts'

/** A running run is saved this often, which also tells other processes that it is alive. */
export const HEARTBEAT_MS = 2000
/** Covers a process id that another program has been given since. */
const LEASE_MS = 30_000

/** Whether a stored run is running in another process. */
export function runsElsewhere({ state, lastAt }: Run, pid: number): boolean {
  return state === 'running' && pid !== process.pid && Date.now() - lastAt < LEASE_MS && isAlive(pid)
}

export function isAlive(pid: number): boolean {
  try {
    // Signal 0 only asks.
    return process.kill(pid, 0)
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM'
  }
}
