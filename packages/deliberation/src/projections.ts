import type { Context } from '@deepseek-ai/cordis'
import z from '@deepseek-ai/schemastery'
import { plainValues } from '@dsh-confer/core/host'
import { defineConfig, labelled, unknownKeyWarnings } from '@dsh-confer/core/settings'
import type { Mask } from '@dsh-confer/core/turn'

export const MOST_STEPS = 32
export const DEFAULT_LIMITS = { maxSnapshotChars: 65_536, maxSnapshotImages: 20 }

export type Overflow = 'skip' | 'condense'
type Window = 'recent-steps' | 'current-turn'

export interface SnapshotLimits {
  maxSnapshotChars: number
  maxSnapshotImages: number
  overflow?: Overflow
}

/** Which Steps a masked review reads, and how. */
export interface Projection extends SnapshotLimits {
  size: number | 'turn'
  mask: Mask
}

export interface ProjectionConfig extends SnapshotLimits {
  providerName?: string
  window: Window
  recentSteps?: number
  maxRecentSteps?: number
  mask: Mask
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** Each projection row answers for the names that it defines. */
    'confer-deliberation/projection'(name: string): Projection | undefined
  }
}

export function findProjection(ctx: Context, name: string): Projection | undefined {
  return ctx.bail('confer-deliberation/projection', name)
}

export function overflowField() {
  return labelled(
    z.union([
      labelled(z.const('skip'), ['Skip the review'], ['跳过审查']),
      labelled(z.const('condense'), ['Shorten the largest results'], ['缩短最长的结果']),
    ]),
    ['When the steps are too long', 'Either way, the card says what happened.'],
    ['步骤过长时', '无论哪种方式，卡片都会说明情况。'],
  )
}

/** A patch replaces a row's whole config, so each row has its own default for `window`. */
export function projectionSchema(window: Window): z<ProjectionConfig> {
  const steps = () => z.number().step(1).min(1).max(MOST_STEPS)
  return defineConfig<ProjectionConfig>(
    {
      providerName: labelled(
        z.string(),
        ['Name', 'Unset: mid-fork-step or mid-fork-current-turn, by window.'],
        ['名称', '留空则按窗口取 mid-fork-step 或 mid-fork-current-turn。'],
      ),
      window: labelled(
        z.union(['recent-steps', 'current-turn']).default(window),
        ['Window', 'The last few steps, or all steps of the turn.'],
        ['窗口', '最近若干步，或本轮的全部步骤。'],
      ),
      recentSteps: labelled(
        steps(),
        ['Steps', 'Defines one projection of this many steps, not a family.'],
        ['步数', '只定义一个固定步数的投影，而非投影族。'],
      ),
      maxRecentSteps: labelled(
        steps(),
        ['Largest window', `The family is NAME-1 to NAME-N. Unset: ${MOST_STEPS}.`],
        ['最大窗口', `投影族为 NAME-1 至 NAME-N。留空则为 ${MOST_STEPS}。`],
      ),
      mask: labelled(
        z.union(['reasoning-only', 'action-only']).default('reasoning-only'),
        ['Mask', "Both hide reasoning. action-only hides the agent's visible text too."],
        ['遮蔽方式', '两者都隐藏推理过程；action-only 还会隐藏智能体的可见文本。'],
      ),
      maxSnapshotChars: labelled(
        z.number().step(1).min(1).default(DEFAULT_LIMITS.maxSnapshotChars),
        ['Character limit', 'For all history that is sent as text.'],
        ['字符上限', '适用于以文本形式发送的全部历史。'],
      ),
      maxSnapshotImages: labelled(
        z.number().step(1).min(0).default(DEFAULT_LIMITS.maxSnapshotImages),
        ['Image limit', 'For the request and the steps in the window.'],
        ['图片上限', '适用于请求和窗口内的步骤。'],
      ),
      overflow: overflowField(),
    },
    checkWindow,
  )
}

function checkWindow({ window, recentSteps, maxRecentSteps }: ProjectionConfig): void {
  if (recentSteps !== undefined && maxRecentSteps !== undefined) {
    throw new Error('Set recentSteps or maxRecentSteps, not both.')
  }
  if (window === 'current-turn' && (recentSteps ?? maxRecentSteps) !== undefined) {
    throw new Error('The window current-turn takes neither recentSteps nor maxRecentSteps.')
  }
}

export function defineProjections(ctx: Context, schema: z<ProjectionConfig>, config: ProjectionConfig): void {
  for (const warning of unknownKeyWarnings(schema, plainValues(config)))
    console.warn(`[confer:deliberation] ${warning}`)
  ctx.on('confer-deliberation/projection', (name) => {
    const row = plainValues(config) as ProjectionConfig
    const size = sizeOf(row, name)
    return size === undefined ? undefined : { ...row, size }
  })
}

function sizeOf(row: ProjectionConfig, name: string): Projection['size'] | undefined {
  if (row.window === 'current-turn') return name === (row.providerName ?? 'mid-fork-current-turn') ? 'turn' : undefined
  const family = row.providerName ?? 'mid-fork-step'
  if (row.recentSteps !== undefined) return name === family ? row.recentSteps : undefined
  const sizes = Array.from({ length: row.maxRecentSteps ?? MOST_STEPS }, (_, index) => index + 1)
  return sizes.find((size) => name === `${family}-${size}`)
}
