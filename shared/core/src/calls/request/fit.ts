import type { Context } from '@deepseek-ai/cordis'
import type { GenerateOptions } from '@deepseek-ai/dsh-llm'
import { modelInfo, type Route } from '../../host/models.ts'
import type { Runtime } from '../../plugin/runtime.ts'
import type { Optional } from './refused.ts'
import { notesOn } from './route-notes.ts'

const NO_THINKING = ['off', 'none']
const EFFORTS_ASCENDING = [...NO_THINKING, 'minimal', 'low', 'medium', 'high', 'xhigh', 'max']

type Refused = ReadonlySet<Optional>

export const turnsThinkingOff = ({ reasoningEffort = '' }: Route) => NO_THINKING.includes(reasoningEffort)

/** The request without the parts that its server refuses. */
export async function fitRequest(ctx: Context, request: GenerateOptions, refused: Refused): Promise<GenerateOptions> {
  const { tools, temperature, maxTokens } = request
  const fitted = {
    ...request,
    // DSH 0.2 would list the tools again from their history.
    ...(refused.has('tools') ? { tools: undefined, toolHistory: undefined } : { tools }),
    temperature: refused.has('temperature') ? undefined : temperature,
    maxTokens: maxTokens !== undefined && refused.has(`maxTokens ${maxTokens}`) ? undefined : maxTokens,
    reasoningEffort: await fitEffort(ctx, request, refused),
  }
  return Object.fromEntries(Object.entries(fitted).filter(([, value]) => value !== undefined)) as never
}

/** A model that must think gets its least effort in place of Off. If that is refused too, it gets no effort at all. */
async function fitEffort(ctx: Context, route: Route, refused: Refused): Promise<string | undefined> {
  if (!refused.has(`effort ${route.reasoningEffort}`)) return route.reasoningEffort
  if (!turnsThinkingOff(route)) return undefined
  const least = (await effortsOf(ctx, route)).listed.find((effort) => !NO_THINKING.includes(effort))
  return refused.has(`effort ${least}`) ? undefined : least
}

/** The least effort that the model takes, if that is less than the route would get. */
export async function lesserEffort(runtime: Runtime, route: Route): Promise<string | undefined> {
  const { refuses } = notesOn(runtime, route)
  const { listed, byDefault } = await effortsOf(runtime.ctx, route)
  const least = listed.find((effort) => !refuses.has(`effort ${effort}`))
  const current = (await fitEffort(runtime.ctx, route, refuses)) ?? byDefault
  return least === current ? undefined : least
}

async function effortsOf(ctx: Context, route: Route) {
  const reasoning = (await modelInfo(ctx, route))?.reasoning
  const listed = EFFORTS_ASCENDING.filter((effort) => reasoning?.efforts.some(({ id }) => id === effort))
  return { listed, byDefault: reasoning?.defaultEffort }
}
