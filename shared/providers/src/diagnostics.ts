import { callModel } from '@dsh-confer/core/calls'
import { failed, succeeded, withDeadline, type Outcome } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import * as v from 'valibot'
import { addressOf, findTarget, refuseProbe } from './address.ts'
import { inlineKeys, presetVariable, resolveKey } from './keys.ts'
import { usesHostRoute, type Router } from './router.ts'
import type { ProviderEntry } from './types.ts'

const LIST_TIMEOUT_MS = 15_000
const CALL_TIMEOUT_MS = 60_000

const text = (limit: number) => v.optional(v.pipe(v.string(), v.maxLength(limit)))

/** The body of either diagnostic: an advisor as it stands in the form, saved or not. */
export const Probe = v.object({
  /** The saved advisor whose key may be used. */
  advisorId: text(200),
  provider: v.pipe(v.string(), v.maxLength(200)),
  model: text(200),
  baseURL: text(2000),
  protocol: v.optional(v.picklist(['openai', 'anthropic', 'gemini'])),
  authMode: v.optional(v.picklist(['x-api-key', 'bearer'])),
  apiKey: text(8192),
  apiKeyEnv: text(200),
  thinking: v.optional(v.picklist(['enabled', 'disabled'])),
  reasoningEffort: v.optional(v.picklist(['off', 'low', 'high', 'max'])),
  temperature: v.optional(v.number()),
  maxTokens: v.optional(v.number()),
})
export type Probe = v.InferOutput<typeof Probe>

export interface ProbeContext {
  runtime: Runtime
  router: Router
  /** The advisors in force, with their secrets. */
  saved: readonly ProviderEntry[]
  signal?: AbortSignal
}

/** The ids of the models that a host route or an endpoint offers. Never rejects. */
export async function listModels(probe: Probe, context: ProbeContext): Promise<Outcome<string[]>> {
  const { runtime, signal } = context
  const entry = admit(probe, context)
  if (!entry.ok) return entry
  const limits = { timeoutMs: LIST_TIMEOUT_MS, signals: [signal, runtime.unloading] }
  const listed = await withDeadline(limits, (deadline) => list(runtime, entry.value, deadline))
  return listed.ok ? listed.value : listed
}

/**
 * With a model, asks it for a word, with the settings of a real call: some servers list their models for any key, and
 * some list none. Without one, only fetches the list. Never rejects.
 */
export async function testConnection(
  probe: Probe,
  context: ProbeContext,
): Promise<Outcome<{ modelCount?: number; answered: boolean }>> {
  const { runtime, router, signal } = context
  const entry = admit(probe, context)
  if (!entry.ok) return entry
  const models = await listModels(probe, context)
  const modelCount = models.ok ? models.value.length : undefined
  if (!entry.value.model.trim()) return models.ok ? succeeded({ modelCount, answered: false }) : models

  const route = await router.route(entry.value, signal)
  if (!route.ok) return route
  const reply = await callModel(runtime, {
    purpose: 'connection-test',
    route: route.value,
    prompt: 'Reply with the word OK.',
    temperature: entry.value.temperature,
    maxTokens: entry.value.maxTokens,
    timeoutMs: CALL_TIMEOUT_MS,
    signal,
  })
  // A model that was still thinking at its cap or our deadline has been reached.
  const reached =
    reply.ok ||
    reply.failure.cause === 'truncated' ||
    (reply.failure.cause === 'timeout' && reply.reasoning + reply.text !== '')
  return reached ? succeeded({ modelCount, answered: true }) : { ok: false, failure: reply.failure }
}

async function list({ ctx }: Runtime, entry: ProviderEntry, signal: AbortSignal): Promise<Outcome<string[]>> {
  if (usesHostRoute(ctx, entry)) return succeeded((await ctx.llm.listModels(entry.provider)).map(({ id }) => id))
  const target = findTarget(entry)
  if (!target.ok) return target
  const key = await resolveKey(ctx, entry, target.value)
  if (!key.ok) return key
  const { fetchModels } = await import('./sdk/fetch-models.ts')
  return fetchModels(target.value, key.value, signal)
}

/** The entry to probe, with only such saved secrets as belong to its address. */
function admit({ advisorId, ...probe }: Probe, { runtime, saved }: ProbeContext): Outcome<ProviderEntry> {
  const address = addressOf(probe)
  const own = saved.find(({ id }) => id === advisorId)
  const entry: ProviderEntry = {
    ...probe,
    id: advisorId ?? '',
    model: probe.model ?? '',
    apiKey: probe.apiKey?.trim() || (own && inlineKeyFor(own, probe.provider, address)),
    apiKeyRefs: own?.apiKeyRefs,
  }
  if (usesHostRoute(runtime.ctx, entry)) return succeeded(entry)

  const target = findTarget(entry)
  if (!target.ok) return target
  const refusal = refuseProbe(target.value.address)
  if (refusal) return refusal

  const variable = entry.apiKeyEnv?.trim()
  const isSaved = saved.some((other) => other.apiKeyEnv?.trim() === variable && addressOf(other) === address)
  if (!variable || isSaved || variable === presetVariable(target.value)) return succeeded(entry)
  if (entry.apiKey) return succeeded({ ...entry, apiKeyEnv: undefined })
  return failed('auth', {
    en: 'Save the advisor first. A variable is only sent to an address that it was saved with.',
    zh: '请先保存该顾问。环境变量只会发往与它一同保存的地址。',
  })
}

function inlineKeyFor(saved: ProviderEntry, provider: string, address: string | undefined): string | undefined {
  const matching = inlineKeys(saved).filter((inline) => address !== undefined && inline.address === address)
  return (matching.find((inline) => inline.provider === provider) ?? matching[0])?.key
}
