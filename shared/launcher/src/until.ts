import { setTimeout as sleep } from 'node:timers/promises'

const POLL_MS = 40

/** Polls until `probe` gives something truthy, and returns it. `what` names it in the timeout error. */
export async function until<T>(what: string, probe: () => T | Promise<T>, timeoutMs = 90_000): Promise<NonNullable<T>> {
  const deadline = performance.now() + timeoutMs
  while (performance.now() < deadline) {
    const value = await probe()
    if (value) return value
    await sleep(POLL_MS)
  }
  throw new Error(`Gave up waiting for ${what} after ${timeoutMs} ms`)
}
