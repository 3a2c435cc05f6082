import { Badge, DockBar, SessionLink, Spinner, useLive, useWatch } from '@dsh-confer/ui'
import type { AnswerMarkProps, SessionProps } from '@dsh-confer/ui'
import type { Incoming } from '../wire.ts'
import { useText } from './text.ts'

const LOOK_AGAIN_MS = 2000

const useIncoming = (sessionId: string) => useLive<Incoming[]>(`incoming?${new URLSearchParams({ sessionId })}`)

/** Says who the session is working for, while that is not its user. */
export function AskedByStrip({ sessionId, sessionRunning }: SessionProps) {
  const t = useText()
  const live = useIncoming(sessionId)
  // A question can queue behind a running Turn unannounced. That is rare, so look seldom until there is one.
  useWatch(live, sessionRunning, LOOK_AGAIN_MS)

  const ask = live.value?.find(({ waiting }) => waiting)
  if (!ask) return null
  return (
    <DockBar>
      <Spinner />
      {t(ask.takenAt === undefined ? 'waitingFrom' : 'answering')}
      <span class="sw-sender">
        <SessionLink sessionId={ask.askerId}>
          <span class="sw-name">{ask.askerName}</span>
        </SessionLink>
      </span>
      <span class="sw-end">{ask.readOnly && <Badge>{t('readOnly')}</Badge>}</span>
      {ask.takenAt === undefined && <span class="cf-line-note sw-queued">{ask.question}</span>}
    </DockBar>
  )
}

export function AskedByMark({ sessionId, messageId }: AnswerMarkProps) {
  const t = useText()
  const ask = useIncoming(sessionId).value?.find(({ answerMessageId }) => answerMessageId === messageId)
  if (!ask) return null
  return (
    <div class="cf-line sw-sender" title={ask.question}>
      <SessionLink sessionId={ask.askerId}>
        <span class="sw-name">{t('askedBy', { name: ask.askerName })}</span>
      </SessionLink>
    </div>
  )
}
