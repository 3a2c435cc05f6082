import { featureStatus, type HostNeeds } from '@dsh-confer/core/plugin'
import type { ScoreName } from '@dsh-confer/core/wire'
import { refusedTools } from './branches/capability.ts'
import { findProjection } from './branches/projection.ts'
import type { DeliberationConfig } from './config.ts'
import type { Plugin } from './plugin.ts'

export const scores: ScoreName[] = ['finding', 'finding-quote-found']

export const needs: HostNeeds = {
  children: {
    en: 'The host has no subagent service, so no branch can start.',
    zh: '宿主没有子智能体服务，无法启动分支。',
  },
  commands: { en: 'The host has no commands, so /deliberate is off.', zh: '宿主不支持命令，/deliberate 不可用。' },
}

const ONLY_ON_REQUEST = {
  name: { en: 'Automatic review is off', zh: '自动审查已关闭' },
  detail: {
    en: 'Changes are reviewed only on request. Switch it on in Settings → Deliberation, or with autoReview.enabled.',
    zh: '只有在提出请求时才会审查改动。可在“设置 → 审议”中开启。',
  },
}

export const whyIdle = ({ autoReview }: DeliberationConfig) => (autoReview.enabled ? undefined : ONLY_ON_REQUEST)

export function reportStatus({ runtime, settings }: Plugin): void {
  runtime.reportFeature(() => {
    const { midForkProvider, maxRecentSteps, autoReview } = settings.get()
    const needed = [`${midForkProvider}-${maxRecentSteps}`, autoReview.provider]
    const missing = needed.filter((name) => !findProjection(runtime.ctx, name)).join(', ')
    return featureStatus({ en: 'Projections', zh: '投影' }, missing === '', {
      en: `No subagent-mid-fork row defines ${missing}, so those masked reviews are skipped.`,
      zh: `没有 subagent-mid-fork 行定义 ${missing}，相应的遮蔽审查会被跳过。`,
    })
  })
  runtime.reportFeature(() => {
    const refused = refusedTools(settings.get().capabilityProfiles).join(', ')
    return featureStatus({ en: 'Read-only profiles', zh: '只读能力配置' }, refused === '', {
      en: `Branches never get these, which are not known to be read-only: ${refused}.`,
      zh: `以下工具无法确认为只读，分支不会获得它们：${refused}。`,
    })
  })
}
