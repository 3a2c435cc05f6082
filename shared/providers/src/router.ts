import type { Context } from '@deepseek-ai/cordis'
import type { Route } from '@dsh-confer/core/host'
import { failed, succeeded, withDeadline, type Outcome } from '@dsh-confer/core/outcome'
import { findTarget } from './address.ts'
import { DIRECT_PROVIDER, DirectAdapter } from './direct-adapter.ts'
import { nearestEffort, wantedThinking } from './efforts.ts'
import { hasOwnKey, resolveKey, type KeyFields } from './keys.ts'
import type { ProviderEntry } from './types.ts'

const LOOKUP_TIMEOUT_MS = 10_000

/** Turns advisors into host routes. Make one per plugin: it registers nothing until a direct endpoint is used. */
export class Router {
  readonly #ctx: Context
  #adapter: DirectAdapter | undefined

  constructor(ctx: Context) {
    this.#ctx = ctx
  }

  /**
   * A route for `callModel` or `runChild`, which also take the entry's `temperature` and `maxTokens`. It outlives
   * changes to the settings but not the process, so a resumed consultation asks again. Never rejects.
   */
  async route(entry: ProviderEntry, signal?: AbortSignal): Promise<Outcome<Route>> {
    const model = entry.model.trim()
    if (!model) return failed('unavailable', `Advisor "${entry.id}" has no model. Choose one in settings.`)

    const found = await withDeadline({ timeoutMs: LOOKUP_TIMEOUT_MS, signals: [signal] }, (lookup) =>
      usesHostRoute(this.#ctx, entry) ? this.#hostRoute(entry, model, lookup) : this.#directRoute(entry, model),
    )
    if (found.ok) return found.value
    if (found.failure.cause !== 'error') return found
    return failed('unavailable', `The host cannot serve ${entry.provider}/${model}: ${found.failure.message}`)
  }

  async #hostRoute(entry: ProviderEntry, model: string, signal: AbortSignal): Promise<Outcome<Route>> {
    const { reasoning } = await this.#ctx.llm.resolveModelInfo(entry.provider, model, signal)
    return routeTo(entry.provider, model, nearestEffort(wantedThinking(entry), reasoning))
  }

  async #directRoute(entry: ProviderEntry, model: string): Promise<Outcome<Route>> {
    const target = findTarget(entry)
    if (!target.ok) return target
    const key = await resolveKey(this.#ctx, entry, target.value)
    if (!key.ok) return key

    this.#adapter ??= this.#register()
    const thinking = wantedThinking(entry)
    const { temperature, maxTokens } = entry
    const name = this.#adapter.add({ ...target.value, key: key.value, model, thinking, temperature, maxTokens })
    return routeTo(DIRECT_PROVIDER, name, thinking === 'on' ? undefined : thinking)
  }

  #register(): DirectAdapter {
    const adapter = new DirectAdapter()
    this.#ctx.llm.registerAdapter([DIRECT_PROVIDER], adapter)
    return adapter
  }
}

/** An address or a key of its own makes an entry direct, even when the host has a route of that name. */
export function usesHostRoute(ctx: Context, entry: KeyFields): boolean {
  if (entry.baseURL?.trim() || entry.apiKeyEnv?.trim() || hasOwnKey(entry)) return false
  return ctx.llm.listProviders().some(({ id }) => id === entry.provider)
}

function routeTo(provider: string, model: string, reasoningEffort: string | undefined): Outcome<Route> {
  return succeeded({ provider, model, ...(reasoningEffort && { reasoningEffort }) })
}
