import type { HostNeeds } from '@dsh-confer/core/plugin'
import type { ScoreName } from '@dsh-confer/core/wire'

export const scores: ScoreName[] = ['answer-checked', 'answer-corrected', 'answer-faulted', 'answer-unchecked']

export const needs: HostNeeds = {
  commands: {
    en: 'The host has none, so /self-review cannot switch one session.',
    zh: '宿主不支持命令，无法用 /self-review 切换单个会话。',
  },
}
