import z from '@deepseek-ai/schemastery'
import { choice, ConfigError, defineConfig, labelled, whole } from '@dsh-confer/core/settings'
import { EARLIER_KEYS } from '../compat/keys.ts'
import type { Look } from '../wire.ts'
import { AdvisorSchema, type Advisor } from './advisor.ts'
import { DiscussionSchema, type Discussion } from './discussion.ts'
import { TriggerSchema, type Trigger } from './trigger.ts'

export interface Config {
  enabled: boolean
  advisors: Advisor[]
  remember: boolean
  discussion: Discussion
  trigger: Trigger
  quota: { enabled: boolean; maxPerDay: number }
  ui: Look
}

const quota = z.object({
  enabled: labelled(z.boolean().default(true), ['Limit consultations'], ['限制咨询次数']),
  maxPerDay: labelled(whole(1, 100_000).default(50), ['Consultations per day'], ['每日咨询次数']),
})

const themes = choice({
  'retro-green': ['Green', '荧光绿'],
  'retro-amber': ['Amber', '琥珀黄'],
  'retro-blue': ['Blue', '冰蓝'],
})

const ui = z.object({
  theme: labelled(themes.default('retro-green'), ['Screen colour'], ['屏幕颜色']),
  showTimestamps: labelled(z.boolean().default(true), ['Show timestamps'], ['显示时间']),
  autoExpand: labelled(
    z.boolean().default(true),
    ['Open cards', 'When off, a card shows only its header until you open it.'],
    ['自动展开卡片', '关闭后，卡片在点开前只显示标题栏。'],
  ),
})

export const Config = defineConfig<Config>(
  {
    enabled: labelled(z.boolean().default(true), ['Enabled'], ['启用']),
    advisors: labelled(
      z.array(AdvisorSchema).default([]),
      ['Advisors', 'They speak in this order. Different models disagree more usefully than copies of one.'],
      ['顾问', '按此顺序发言。不同模型之间的分歧，比同一模型的多个副本更有价值。'],
    ),
    remember: labelled(
      z.boolean().default(true),
      [
        'Remember consultations',
        'A question that was asked before in the same workspace gets its earlier advice, at no cost.',
      ],
      ['记住咨询结果', '同一工作区里问过的问题，直接给出上次的建议，不再花费。'],
    ),
    discussion: labelled(DiscussionSchema, ['Discussion'], ['讨论']),
    trigger: labelled(TriggerSchema, ['When to consult'], ['何时咨询']),
    quota: labelled(
      quota,
      ['Daily quota', 'Counts new consultations per UTC day. Resuming and following up are free.'],
      ['每日配额', '按 UTC 日统计新发起的咨询。继续和追问不计入。'],
    ),
    ui: labelled(ui, ['Card'], ['卡片']),
    ...EARLIER_KEYS.row,
  },
  ({ advisors }) => {
    const ids = advisors.map(({ id }) => id)
    const repeated = ids.find((id, index) => ids.indexOf(id) !== index)
    if (repeated !== undefined) {
      throw new ConfigError(`advisors: two have the id "${repeated}". Each needs its own.`, {
        en: `Two advisors have the id "${repeated}". Each needs its own.`,
        zh: `有两位顾问的标识都是“${repeated}”，标识不能重复。`,
      })
    }
  },
)
