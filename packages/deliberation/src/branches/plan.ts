import type { Context } from '@deepseek-ai/cordis'
import { currentRoute, modelInfo, toolNamesOf, type Agent, type ContentBlock, type Route } from '@dsh-confer/core/host'
import { reviewPrompt, type Subject } from '../changes/prompt.ts'
import type { LineClaim, LineFinding } from '../changes/types.ts'
import type { DeliberationConfig } from '../config.ts'
import type { Role } from '../wire.ts'
import { toolsOf } from './capability.ts'
import { hasImages, historyFor, NO_HISTORY, NO_STEP, type History, type Skip } from './history.ts'
import { DEFAULT_LIMITS, findProjection, type Projection } from './projection.ts'
import { taskText, type Brief } from './prompt.ts'

/** One branch, as it was asked for. */
export interface BranchSpec {
  label: string
  role: Role
  route: string
  capability: string
  brief: Brief
  /** For a masked review: the projection's name, and a size to use instead of its own. */
  projection?: { name: string; size?: Projection['size'] }
  /** For a review of changes: this branch's part of them, and what takes its claims into the run's findings. */
  share?: { paths: string[]; subject: Subject; take(claims: LineClaim[]): Promise<LineFinding[]> }
}

/** What the branches of one run share. */
export interface Origin {
  parent: Agent
  config: DeliberationConfig
  /** The model selected now. */
  selected: Route | undefined
}

export interface Plan {
  route: Route
  maxTokens?: number
  tools: string[]
  history: History
  size?: Projection['size']
  prompt: ContentBlock[]
  /** It can reuse the provider's cache of the Primary's requests. */
  sharesPrefix: boolean
}

/** Decides all that a child is given, or why none should start. */
export async function planBranch(ctx: Context, spec: BranchSpec, origin: Origin): Promise<Plan | Skip> {
  const { parent, config, selected } = origin
  const named = config.routes.find(({ name }) => name === spec.route)
  const profile = config.capabilityProfiles.find(({ name }) => name === spec.capability)
  if (!named)
    return {
      skip: 'startup-error',
      why: { en: `"${spec.route}" is not one of the routes.`, zh: `没有名为“${spec.route}”的路由。` },
    }
  if (!profile)
    return {
      skip: 'startup-error',
      why: { en: `"${spec.capability}" is not a capability profile.`, zh: `没有名为“${spec.capability}”的能力配置。` },
    }
  const route = routeOf(spec, origin)
  if (!route) return NO_STEP

  const { provider, model } = route
  const foreign = provider !== currentRoute(parent.session)?.provider

  const projection = projectionOf(ctx, spec, config)
  if (projection && 'skip' in projection) return projection
  const history = projection ? historyFor(parent.session, { role: spec.role, projection, foreign }, config) : NO_HISTORY
  if ('skip' in history) return history

  const seesImages = (await modelInfo(ctx, route))?.inputModalities?.includes('image') === true
  if (!seesImages && hasImages(history)) {
    const en = `The history has images, and ${provider}/${model} is not known to accept them.`
    return { skip: 'unsupported-content', why: { en, zh: `历史中含有图片，而 ${provider}/${model} 未声明支持图片。` } }
  }

  const present = toolNamesOf(parent)
  const tools = toolsOf(profile, seesImages).filter((name) => present.includes(name))
  const task = spec.share ? reviewPrompt(spec.share.subject, tools) : taskText(spec.role, spec.brief, tools)
  return {
    route,
    maxTokens: named.maxTokens,
    tools,
    history,
    size: projection?.size,
    prompt: [...history.content, { type: 'text', text: task }],
    sharesPrefix: route === selected && (history.native?.length ?? 0) > 0,
  }
}

export function routeOf(spec: BranchSpec, { config, selected }: Origin): Route | undefined {
  const named = config.routes.find(({ name }) => name === spec.route)
  const provider = named?.provider || selected?.provider
  const model = named?.model || selected?.model
  if (!provider || !model) return undefined
  return provider === selected?.provider && model === selected.model ? selected : { provider, model }
}

function projectionOf(ctx: Context, spec: BranchSpec, config: DeliberationConfig): Projection | Skip | undefined {
  if (spec.role === 'trajectory-audit') {
    // It reads a whole Turn, as an automatic review does, and has the same limits.
    const limits = findProjection(ctx, config.autoReview.provider) ?? DEFAULT_LIMITS
    return { ...limits, size: 'turn', mask: 'reasoning-only' }
  }
  if (!spec.projection) return undefined
  const { name, size } = spec.projection
  const projection = findProjection(ctx, name)
  if (projection) return { ...projection, size: size ?? projection.size }
  const why = {
    en: `No projection is named "${name}". Check "Projection" and "Projection family" in settings.`,
    zh: `没有名为“${name}”的投影。请检查设置中的“投影”和“投影族”。`,
  }
  return { skip: 'invalid-history-window', why }
}
