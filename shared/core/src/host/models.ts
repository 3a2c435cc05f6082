import type { Context } from '@deepseek-ai/cordis'
import type { LlmResolvedModelInfo } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { withDeadline } from '../outcome/deadline.ts'
import type { HostModel } from '../wire.ts'

const LOOKUP = { timeoutMs: 5000 }
const EFFORTS_ASCENDING = ['off', 'none', 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']

export interface Route {
  provider: string
  model: string
  reasoningEffort?: string
}

/** The route of the session's latest request. An agent's own options keep the model that it was created with. */
export function currentRoute(session: Session): Route | undefined {
  const config = session.requestHeader()?.config
  return config && { provider: config.provider, model: config.model, reasoningEffort: config.reasoningEffort }
}

/** Every model that the host lists. A provider that cannot list its models is left out. */
export async function listHostModels(ctx: Context): Promise<HostModel[]> {
  const lists = ctx.llm.listProviders().map(async (provider) => {
    const listed = await withDeadline(LOOKUP, () => ctx.llm.listModels(provider.id))
    const models = listed.ok ? listed.value : []
    return models.map(({ id, name }) => ({ provider: provider.id, providerName: provider.name, model: id, name }))
  })
  return (await Promise.all(lists)).flat()
}

export async function modelInfo(ctx: Context, route: Route): Promise<LlmResolvedModelInfo | undefined> {
  const info = await withDeadline(LOOKUP, (signal) => ctx.llm.resolveModelInfo(route.provider, route.model, signal))
  return info.ok ? info.value : undefined
}

/** The model's least reasoning effort, if that is less than the route would get. */
export async function lesserEffort(ctx: Context, route: Route): Promise<string | undefined> {
  const reasoning = (await modelInfo(ctx, route))?.reasoning
  const least = EFFORTS_ASCENDING.find((effort) => reasoning?.efforts.some(({ id }) => id === effort))
  return least === (route.reasoningEffort ?? reasoning?.defaultEffort) ? undefined : least
}
