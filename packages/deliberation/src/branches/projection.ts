import type { Context } from '@deepseek-ai/cordis'
import type { Mask } from '@dsh-confer/core/turn'
import type { Overflow } from '../config.ts'

export const DEFAULT_LIMITS = { maxSnapshotChars: 65_536, maxSnapshotImages: 20 }

/** Which Steps a masked review reads, and how. */
export interface Projection {
  size: number | 'turn'
  mask: Mask
  maxSnapshotChars: number
  maxSnapshotImages: number
  overflow?: Overflow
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
