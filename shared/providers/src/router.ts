import type { Context } from '@deepseek-ai/cordis'
import type { Route } from '@dsh-confer/core/host'
import { failed, quoting, succeeded, withDeadline, type Outcome } from '@dsh-confer/core/outcome'
import { findTarget } from './address.ts'
import { DirectAdapter } from './direct-adapter.ts'
import { nearestEffort, wantedThinking } from './efforts.ts'
import { hasOwnKey, resolveKey, type KeyFields } from './keys.ts'
import type { ProviderEntry } from './types.ts'

const LOOKUP_TIMEOUT_MS = 10_000
const DIRECT_PROVIDER = 'advisor-direct'

/** Turns advisors into host routes. Make one per plugin: it registers nothing until a direct endpoint is used. */
export class Router {
  readonly #ctx: Context
  #direct: { provider: string; adapter: DirectAdapter } | undefined

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /**
   * A route for `callModel` or `runChild`, which must be given the entry's `temperature` and `maxTokens`. It outlives
   * changes to the settings but not the process, so a resumed consultation asks again. Never rejects.
   */
  async route(entry: ProviderEntry, signal?: AbortSignal): Promise<Outcome<Route>> {
    const model = entry.model.trim()
    if (!model)
      return failed('unavailable', { en: 'The advisor has no model. Choose one.', zh: '该顾问没有模型，请选择一个。' })

    const found = await withDeadline({ timeoutMs: LOOKUP_TIMEOUT_MS, signals: [signal] }, async (lookup) => {
      const route = usesHostRoute(this.#ctx, entry)
        ? succeeded({ provider: entry.provider, model })
        : await this.#directRoute(entry, model)
      if (!route.ok) return route
      const { reasoning } = await this.#ctx.llm.resolveModelInfo(route.value.provider, route.value.model, lookup)
      const reasoningEffort = nearestEffort(wantedThinking(entry), reasoning)
      return succeeded({ ...route.value, ...(reasoningEffort && { reasoningEffort }) })
    })
    if (found.ok) return found.value
    if (found.failure.cause !== 'error') return found
    const name = `${entry.provider}/${model}`
    const text = { en: `DSH cannot serve ${name}.`, zh: `DSH 无法提供 ${name}。` }
    return failed('unavailable', quoting(text, found.failure.message))
  }

  async #directRoute(entry: ProviderEntry, model: string): Promise<Outcome<Route>> {
    const target = findTarget(entry)
    if (!target.ok) return target
    const key = await resolveKey(this.#ctx, entry, target.value)
    if (!key.ok) return key
    const { provider, adapter } = (this.#direct ??= this.#register())
    return succeeded({ provider, model: adapter.add({ ...target.value, key: key.value, model }) })
  }

  /** Each plugin that bundles this package has an adapter, and the host allows one for each id. */
  #register() {
    const taken = new Set(this.#ctx.llm.listProviders().map(({ id }) => id))
    let provider = DIRECT_PROVIDER
    for (let count = 2; taken.has(provider); count++) provider = `${DIRECT_PROVIDER}-${count}`
    const adapter = new DirectAdapter()
    this.#ctx.llm.registerAdapter([provider], adapter)
    return { provider, adapter }
  }
}

export function isDirectProvider(id: string): boolean {
  return id.replace(/-\d+$/, '') === DIRECT_PROVIDER
}

/** An address or a key of its own makes an entry direct, even when the host has a route of that name. */
export function usesHostRoute(ctx: Context, entry: KeyFields): boolean {
  if (entry.baseURL?.trim() || entry.apiKeyEnv?.trim() || hasOwnKey(entry)) return false
  return ctx.llm.listProviders().some(({ id }) => id === entry.provider)
}
