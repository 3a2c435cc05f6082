import type { HostNeeds } from '@dsh-confer/core/plugin'
import type { ScoreName } from '@dsh-confer/core/wire'

export const scores: ScoreName[] = ['consultation']

export const needs: HostNeeds = {
  children: { en: 'Advisors answer without tools.', zh: '顾问将在没有工具的情况下作答。' },
  waking: { en: 'Resume works only in a session that is open.', zh: '只能在已打开的会话中继续咨询。' },
}
