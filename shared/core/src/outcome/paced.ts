import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 2

/** The items, with a pause for the host's other work whenever the caller has been busy with them for a while. */
export async function* paced<T>(items: Iterable<T>): AsyncGenerator<T> {
  let since = performance.now()
  for (const item of items) {
    yield item
    if (performance.now() - since < SLICE_MS) continue
    await setImmediate()
    since = performance.now()
  }
}
