import { formatDuration, Loaded, Mark, Notice } from '@dsh-confer/ui'
import { useLanguage, useLive, type AnswerMarkProps } from '@dsh-confer/ui'
import type { ChangesView, MarkedAnswer, MarksView, UncheckedCause } from '../wire.ts'
import { Amended } from './amended.tsx'
import { Changes, Rated } from './changes.tsx'
import { SendBack } from './send-back.tsx'
import { useCauseText, useRefusalText, useText } from './text.ts'
import { UndoButton, Undone } from './undo.tsx'

const EXPECTED_CAUSES: UncheckedCause[] = ['short', 'no-request', 'shown-early', 'stopped']

export function Marks({ sessionId, messageId }: AnswerMarkProps) {
  const { value = [], refresh } = useLive<MarksView>(`marks?${new URLSearchParams({ messageId })}`)
  return value
    .toReversed()
    .map((answer) => (
      <OneMark
        key={answer.messageId}
        {...answer}
        sessionId={sessionId}
        onUndone={refresh}
        earlier={answer.messageId !== messageId}
      />
    ))
}

interface OneMarkProps extends MarkedAnswer {
  sessionId: string
  earlier: boolean
  onUndone(): void
}

function OneMark({ runId, sessionId, messageId, mark, reasons, undone, earlier, onUndone }: OneMarkProps) {
  const t = useText()
  const cause = useCauseText()
  const refusal = useRefusalText()
  const language = useLanguage()

  if (mark.state === 'pending') {
    return (
      <Mark tone="busy" label={t('checking')} title={t('checking')}>
        {t('uncheckedNote')}
      </Mark>
    )
  }
  if (mark.state === 'unchecked') {
    const isFailure = !EXPECTED_CAUSES.includes(mark.cause)
    const label = t(earlier ? 'earlierUnchecked' : 'uncheckedBecause', { cause: cause(mark.cause) })
    return (
      <Mark tone={isFailure ? 'warning' : 'neutral'} icon="alert" label={label} title={label}>
        <span>{t('uncheckedNote')}</span>
        {mark.detail && <Notice>{(language === 'zh' && mark.detailZh) || mark.detail}</Notice>}
      </Mark>
    )
  }

  const { state, model, ms } = mark
  const credit = <span class="cf-hint">{t('reviewedBy', { model, time: formatDuration(ms, language) })}</span>
  if (state === 'checked') {
    return (
      <Mark tone="success" label={t('checked')} title={t('checked')}>
        <span>{t('checkedNote')}</span>
        {credit}
      </Mark>
    )
  }

  if (undone) return <Undone messageId={messageId} isInChat={state === 'amended'} />
  const undo = <UndoButton {...{ sessionId, messageId, onUndone }} />
  const label = t(earlier ? `${state}Earlier` : state)
  if (state === 'amended') return <Amended {...{ runId, messageId, label, reasons, undo }}>{credit}</Amended>
  if (state === 'objected') {
    const action = reasons?.[0] && <SendBack sessionId={sessionId} messageId={messageId} about="objection" />
    return (
      <Mark tone="warning" label={label} title={label} notes={reasons} action={action}>
        {reasons?.map((reason, place) => (
          <Rated runId={runId} item={`finding-${place}`}>
            <Notice tone="warning">{reason}</Notice>
          </Rated>
        ))}
        <span>
          {action ? refusal(mark.refusal ?? 'no-edits') : t('objectionExpired')} {t('uncheckedNote')}
        </span>
        {credit}
      </Mark>
    )
  }

  const applied = state === 'corrected'
  return (
    <Mark tone="info" icon={applied ? 'check' : 'alert'} notes={reasons} label={label} title={t(`${state}Title`)}>
      {!applied && <Notice>{t('suggestedNote')}</Notice>}
      <Loaded<ChangesView> path={`changes?${new URLSearchParams({ messageId })}`}>
        {(view) => <Changes {...view} runId={runId} withOriginal={applied} undo={applied && undo} />}
      </Loaded>
      {credit}
    </Mark>
  )
}
