import { Worker } from 'node:worker_threads'
import { heldKeys } from '@dsh-confer/core/text'
import { within, type Bounds } from './within.ts'
import type { Operations, Reply } from './worker.ts'

/** Node runs the source as it is. The build puts this module in `lib/` and the worker in `lib/routing/`. */
const WORKER_URL = new URL(import.meta.url.endsWith('.ts') ? './worker.ts' : './routing/worker.js', import.meta.url)
const CLOSE: Bounds = { ms: 5000, label: 'Closing the index', keepAlive: true }

/** The worker that owns the database. It starts on the first call, and again after a crash. */
export class IndexThread {
  readonly #file: string
  readonly #pending = new Map<number, PromiseWithResolvers<unknown>>()
  #worker: Worker | undefined
  #lastId = 0
  #stopped = false

  constructor(file: string) {
    this.#file = file
  }

  async call<Name extends keyof Operations>(
    bounds: Bounds,
    name: Name,
    ...[argument]: Parameters<Operations[Name]>
  ): Promise<ReturnType<Operations[Name]>> {
    if (this.#stopped) throw new Error('The index has been closed')
    const id = ++this.#lastId
    try {
      const value = await within(bounds, () => {
        const reply = Promise.withResolvers<unknown>()
        this.#pending.set(id, reply)
        this.#worker ??= this.#start()
        this.#worker.postMessage({ id, name, argument, heldKeys })
        return reply.promise
      })
      return value as ReturnType<Operations[Name]>
    } finally {
      this.#pending.delete(id)
    }
  }

  async stop(): Promise<void> {
    const worker = this.#worker
    const closed = worker && this.call(CLOSE, 'close')
    this.#stopped = true
    // SQLite rolls back whatever a worker that would not close leaves unfinished.
    await Promise.allSettled([closed])
    await worker?.terminate()
  }

  #start(): Worker {
    // The host's own flags may not suit a worker, and Node 22 warns on every load of `node:sqlite`.
    const worker = new Worker(WORKER_URL, {
      workerData: this.#file,
      execArgv: ['--disable-warning=ExperimentalWarning'],
    })
    let failure: unknown = new Error('The index worker stopped')
    worker.on('message', (reply: Reply) => {
      const pending = this.#pending.get(reply.id)
      if ('cause' in reply) pending?.reject(new Error(reply.cause))
      else pending?.resolve(reply.value)
    })
    worker.on('error', (error) => (failure = error))
    worker.on('exit', () => {
      this.#worker = undefined
      for (const pending of this.#pending.values()) pending.reject(failure)
    })
    // After the listeners, because listening for messages holds the process again.
    worker.unref()
    return worker
  }
}
