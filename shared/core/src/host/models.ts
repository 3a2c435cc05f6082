import type { Context } from '@deepseek-ai/cordis'
import type { LlmResolvedModelInfo } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { withDeadline } from '../outcome/deadline.ts'
import type { HostModel } from '../wire.ts'

const LOOKUP = { timeoutMs: 5000 }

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
