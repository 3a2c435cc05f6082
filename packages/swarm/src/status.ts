import { explain } from '@dsh-confer/core/outcome'
import type { HostNeeds } from '@dsh-confer/core/plugin'
import type { FeatureStatus, Localized, ScoreName } from '@dsh-confer/core/wire'
import type { Plugin } from './plugin.ts'
import type { IndexStatus } from './routing/index.ts'

export const scores: ScoreName[] = ['ask', 'ask-answered']

export const needs: HostNeeds = {
  savedSessions: {
    en: 'The host keeps none, so only open sessions can be found.',
    zh: '宿主不保存会话，因此只能找到已打开的会话。',
  },
  waking: {
    en: 'Only the Web app can wake a session. A copy of one can still be asked.',
    zh: '只有网页应用能唤醒会话，但仍可向会话副本提问。',
  },
  sandbox: {
    en: 'The host confines no session, so no turn is held to read-only.',
    zh: '宿主未限制任何会话，因此不会有轮次被限制为只读。',
  },
}

export function reportStatus({ runtime, router, privateSessions }: Plugin): void {
  runtime.reportFeature(() => {
    const name = { en: 'Privacy marks', zh: '私密标记' }
    const reasons = privateSessions.reasons()
    if (reasons.ok) {
      const { size } = reasons.value
      return { name, available: true, detail: { en: `Sessions marked: ${size}.`, zh: `已标记 ${size} 个会话。` } }
    }
    const { en, zh } = explain(reasons.failure)
    const detail = {
      en: `Until they can be read, every session counts as private. ${en}`,
      zh: `在能读取这些标记之前，所有会话都视为私密。${zh}`,
    }
    return { name, available: false, detail }
  })
  runtime.reportFeature((): FeatureStatus => {
    const status = router.status()
    return {
      name: { en: 'Search index', zh: '搜索索引' },
      available: status.state !== 'failed',
      detail: describe(status),
    }
  })
}

function describe(status: IndexStatus): Localized {
  switch (status.state) {
    case 'waiting':
      return { en: 'Starts shortly, in the background.', zh: '即将在后台开始构建。' }
    case 'indexing':
      return { en: `Reading ${status.done} of ${status.total}.`, zh: `正在读取 ${status.done}/${status.total}。` }
    case 'ready': {
      const { sessions, unreadable } = status
      if (unreadable === 0) return { en: `Sessions indexed: ${sessions}.`, zh: `已索引 ${sessions} 个会话。` }
      return {
        en: `Sessions indexed: ${sessions}. Unreadable: ${unreadable}.`,
        zh: `已索引 ${sessions} 个会话，${unreadable} 个无法读取。`,
      }
    }
    case 'failed':
      return { en: status.cause, zh: status.cause }
  }
}
