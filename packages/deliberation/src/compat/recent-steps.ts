import type { Context } from '@deepseek-ai/cordis'
import { defineProjections, projectionSchema, type ProjectionConfig } from './projection-rows.ts'

export const name = 'confer-deliberation-recent-steps'
export const Config = projectionSchema('recent-steps')

export function apply(ctx: Context, config: ProjectionConfig): void {
  defineProjections(ctx, Config, config)
}
