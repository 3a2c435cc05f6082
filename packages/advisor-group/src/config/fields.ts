import z from '@deepseek-ai/schemastery'
import { labelled } from '@dsh-confer/core/settings'

export const whole = (min: number, max: number) => z.number().step(1).min(min).max(max)
export const fraction = () => z.number().min(0).max(1)

/** One of a few values, each with its English and Chinese name. */
export function choice(options: Record<string, [en: string, zh: string]>): z<string> {
  return z.union(Object.entries(options).map(([value, [en, zh]]) => labelled(z.const(value), [en], [zh])))
}

export type ToolScope = 'readonly' | 'all' | 'off'

export const toolScope = () =>
  choice({ readonly: ['Read-only', '只读'], all: ['All tools', '全部工具'], off: ['No tools', '不使用工具'] })
