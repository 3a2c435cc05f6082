import { Badge, Card } from '@dsh-confer/ui'
import type { SkipReason } from '../../wire.ts'
import { PostButton } from './post-button.tsx'
import { Starter } from './starter.tsx'
import { useText } from './text.ts'
import type { Call, Consultation } from './use-consultation.ts'

/** A log may hold a reason from another version, which is shown as the model was told it. */
const REASONS = [
  'no-advisors',
  'disabled',
  'classifier-rejected',
  'web-search-recommended',
  'daily-limit-reached',
  'token-cap',
  'advisor-model-missing',
  'too-many-advisors',
  'nothing-to-send',
  'nothing-to-follow',
  'invalid-confidence',
  'missing-question',
  'missing-follow-up',
  'session-not-found',
  'session-running',
  'max-rounds-reached',
  'no-matching-advisors',
  'content-too-large',
] as const satisfies SkipReason[]

type Skip = { reason: string; message: string }

export function useSkipText(): (skip: Skip) => string {
  const t = useText()
  return ({ reason, message }) => {
    const known = REASONS.find((candidate) => candidate === reason)
    return known ? t(known) : message
  }
}

/** The host has emptied the composer, so a command's card keeps its question, and can ask it once there are advisors. */
export function Skipped({ call, skip, question, view, live }: Consultation & { call: Call; skip: Skip }) {
  const t = useText()
  const skipText = useSkipText()
  const callId = 'commandId' in call && call.commandId
  const lacked = skip.reason === 'no-advisors' && view
  const isReady = lacked && view.hasAdvisors
  return (
    <Card title={t('title')} summary={isReady ? t('ready') : skipText(skip)} aside={<Badge>{t('notConsulted')}</Badge>}>
      {callId && <div class="ag-plain">{question.trim()}</div>}
      {lacked && !isReady && <Starter onCreated={live.refresh} />}
      {isReady && callId && (
        <PostButton route="ask" body={{ sessionId: call.sessionId, callId, line: question }} onChange={live.refresh}>
          {t('askNow')}
        </PostButton>
      )}
    </Card>
  )
}
