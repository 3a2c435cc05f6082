import { setMaxListeners } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import { storagePath } from '../host/paths.ts'
import { describeHost } from '../host/version.ts'
import { explain, messageOf } from '../outcome/outcome.ts'
import { Privacy } from '../privacy/privacy.ts'
import { Ledger, LEDGER_LAYOUT } from '../runs/ledger.ts'
import { Store, type StoreLayout } from '../store/store.ts'
import type { FeatureStatus } from '../wire.ts'

const REMEMBERED_WARNINGS = 100

/** What one loaded plugin owns: its work in flight, its databases and its view of the shared ledger. */
export class Runtime {
  readonly ctx: Context
  /** The package name without its scope. */
  readonly name: string
  readonly ledger: Ledger
  readonly privacy: Privacy
  /** What each of its tools adds to a request. */
  readonly toolChars = new Map<string, number>()
  /** Fires when the plugin starts to unload. */
  readonly unloading: AbortSignal

  readonly #work = new Set<Promise<unknown>>()
  readonly #stores: Store[] = []
  readonly #features: (() => FeatureStatus)[] = [describeHost]
  readonly #warned = new Set<string>()

  constructor(ctx: Context, name: string) {
    this.ctx = ctx
    this.name = name
    this.ledger = new Ledger(this.#openStore('ledger', LEDGER_LAYOUT, { en: 'Usage ledger', zh: '用量账本' }), name)
    this.privacy = new Privacy(
      () => storagePath(ctx, 'privacy.sqlite'),
      (message) => this.warn(message),
    )

    const unload = new AbortController()
    this.unloading = unload.signal
    setMaxListeners(0, unload.signal)
    ctx.effect(() => async () => {
      unload.abort(new Error(`${name} is unloading`))
      while (this.#work.size > 0) await Promise.allSettled(this.#work)
      await Promise.all([...this.#stores, this.privacy].map((store) => store.close()))
    })
  }

  /** Makes unloading wait for `work`, which must end once `unloading` fires. Stores stay open until then. */
  track<T>(work: Promise<T>): Promise<T> {
    const forget = () => this.#work.delete(work)
    this.#work.add(work)
    work.then(forget, forget)
    return work
  }

  /** Tracks work that nobody awaits, and reports its failure. */
  background(what: string, work: Promise<unknown>): void {
    this.track(work).catch((error: unknown) => this.warn(`${what} failed: ${messageOf(error)}`))
  }

  /** The plugin's own database. */
  openStore(layout: StoreLayout): Store {
    return this.#openStore(this.name, layout, { en: 'Storage', zh: '存储' })
  }

  /** Writes to stderr, because the host shows its logger's output nowhere. */
  log(message: string): void {
    console.warn(`[confer:${this.name}] ${message}`)
  }

  /** Logs a problem once, however often it recurs. */
  warn(message: string): void {
    if (this.#warned.has(message)) return
    if (this.#warned.size >= REMEMBERED_WARNINGS) this.#warned.clear()
    this.#warned.add(message)
    this.log(message)
  }

  /** Adds a row to the Status block. `probe` runs each time that it is shown. */
  reportFeature(probe: () => FeatureStatus): void {
    this.#features.push(probe)
  }

  features(): FeatureStatus[] {
    return this.#features.map((probe) => probe())
  }

  #openStore(file: string, layout: StoreLayout, name: FeatureStatus['name']): Store {
    const path = () => storagePath(this.ctx, `${file}.sqlite`)
    const store = new Store(path, layout, (message) => this.warn(message))
    this.#stores.push(store)
    this.reportFeature(() => {
      const opened = store.read(path)
      const detail = opened.ok ? { en: opened.value, zh: opened.value } : explain(opened.failure)
      return { name, available: opened.ok, detail }
    })
    return store
  }
}
