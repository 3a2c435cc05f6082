import { AsyncLocalStorage } from 'node:async_hooks'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'

const REQUEST_CREATED = 'undici:request:create'
const opener = new AsyncLocalStorage<unknown>()

/**
 * Node's fetch gives up on a server that is silent for 300 s, as a local model is while it reads a long prompt. This
 * lifts that limit for the requests that `open` makes, and for no other. The host's adapters take no fetch of ours.
 */
export async function* withoutHttpTimeouts<T>(open: () => AsyncIterable<T>): AsyncGenerator<T> {
  const lift = (message: unknown) => {
    const { request } = message as { request: object }
    if (opener.getStore() === open) Object.assign(request, { headersTimeout: 0, bodyTimeout: 0 })
  }
  const items = opener.run(open, () => open()[Symbol.asyncIterator]())
  const next = () => opener.run(open, () => items.next())
  subscribe(REQUEST_CREATED, lift)
  try {
    yield* { [Symbol.asyncIterator]: () => ({ next, return: items.return?.bind(items) }) }
  } finally {
    unsubscribe(REQUEST_CREATED, lift)
  }
}
