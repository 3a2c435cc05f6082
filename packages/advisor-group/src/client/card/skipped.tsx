import { Badge, Card, useLanguage } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { SkipReason } from '../../wire.ts'
import { Starter } from '../settings/starter.tsx'
import { useText } from './text.ts'

/** For the person reading. Other reasons are the model's own mistakes, and are shown as it was told them. */
const REASONS: Partial<Record<SkipReason, { en: string; zh: string }>> = {
  'no-advisors': { en: 'There are no advisors yet.', zh: '还没有顾问。' },
  disabled: { en: 'It is switched off in settings.', zh: '已在设置中关闭。' },
  'classifier-rejected': {
    en: 'A routine question. Write @advisors to insist.',
    zh: '这是常规问题。写上 @顾问群 可强制咨询。',
  },
  'web-search-recommended': { en: 'A web search suits this better.', zh: '这个问题更适合联网搜索。' },
  'daily-limit-reached': {
    en: 'Today’s quota is used up. It resets at 00:00 UTC.',
    zh: '今日配额已用完，UTC 零点重置。',
  },
  'token-cap': { en: 'The token cap in settings is reached.', zh: '已达到设置中的 Token 上限。' },
}

type Skip = { reason: string; message: string }

export function useSkipText(): (skip: Skip) => string {
  const language = useLanguage()
  return ({ reason, message }) => REASONS[reason as SkipReason]?.[language] ?? message
}

export function Skipped(skip: Skip) {
  const t = useText()
  const skipText = useSkipText()
  const [created, setCreated] = useState(false)
  return (
    <Card title={t('title')} summary={created ? t('ready') : skipText(skip)} aside={<Badge>{t('notConsulted')}</Badge>}>
      {skip.reason === 'no-advisors' && !created && <Starter onCreated={() => setCreated(true)} />}
    </Card>
  )
}
