import { choice } from '@dsh-confer/core/settings'

export type ToolScope = 'readonly' | 'all' | 'off'

export const toolScope = () =>
  choice({ readonly: ['Read-only', '只读'], all: ['All tools', '全部工具'], off: ['No tools', '不使用工具'] })
