import { formatDuration, Loaded, Mark, Notice } from '@dsh-confer/ui'
import { useLanguage, useLive, type AnswerMarkProps } from '@dsh-confer/ui'
import type { ChangesView, MarkedAnswer, MarksView, UncheckedCause } from '../wire.ts'
import { Changes } from './changes.tsx'
import { useCauseText, useText } from './text.ts'

const EXPECTED_CAUSES: UncheckedCause[] = ['short', 'no-request', 'shown-early', 'stopped']

export function Marks({ messageId }: AnswerMarkProps) {
  const { value = [] } = useLive<MarksView>(`marks?${new URLSearchParams({ messageId })}`)
  return value
    .toReversed()
    .map((answer) => <OneMark key={answer.messageId} {...answer} earlier={answer.messageId !== messageId} />)
}

function OneMark({ messageId, mark, reasons, earlier }: MarkedAnswer & { earlier: boolean }) {
  const t = useText()
  const cause = useCauseText()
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

  const applied = state === 'corrected'
  const earlierLabel = applied ? t('earlierCorrected') : t('earlierSuggested')
  return (
    <Mark
      tone="info"
      icon={applied ? 'check' : 'alert'}
      notes={reasons}
      label={earlier ? earlierLabel : t(state)}
      title={t(`${state}Title`)}
    >
      {!applied && <Notice>{t('suggestedNote')}</Notice>}
      <Loaded<ChangesView> path={`changes?${new URLSearchParams({ messageId })}`}>
        {(view) => <Changes {...view} withOriginal={applied} />}
      </Loaded>
      {credit}
    </Mark>
  )
}
