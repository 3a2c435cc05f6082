import type { Context } from '@deepseek-ai/cordis'
import z from '@deepseek-ai/schemastery'
import { plainValues } from '@dsh-confer/core/host'
import { defineConfig, labelled, unknownKeyWarnings, whole } from '@dsh-confer/core/settings'
import { DEFAULT_LIMITS, type Projection } from '../branches/projection.ts'
import { MOST_STEPS, overflowField } from '../config.ts'

type Window = 'recent-steps' | 'current-turn'

/** A subagent-mid-fork row, which defined subagent providers. Here it names projections. */
export interface ProjectionConfig extends Omit<Projection, 'size'> {
  providerName?: string
  window: Window
  recentSteps?: number
  maxRecentSteps?: number
}

/** A patch replaces a row's whole config, so each row has its own default for `window`. */
export function projectionSchema(window: Window): z<ProjectionConfig> {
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
        whole(1, MOST_STEPS),
        ['Steps', 'Defines one projection of this many steps, not a family.'],
        ['步数', '只定义一个固定步数的投影，而非投影族。'],
      ),
      maxRecentSteps: labelled(
        whole(1, MOST_STEPS),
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
    console.warn(`[confer:deliberation] ${warning.en}`)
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
