import { MessageRow, RunLine, type MessageProps } from '@dsh-confer/ui'
import { ActionButton } from './controls.tsx'
import { ConsultationCard } from './entry.tsx'
import { useFacts } from './facts.ts'
import { useSkipText } from './skipped.tsx'
import { useText } from './text.ts'
import { useConsultation, type Call } from './use-consultation.ts'

export function ConsultationLine(call: Call) {
  const facts = useFacts()
  const { t } = facts
  const skipText = useSkipText()
  const { skip, view, live, unsent, bare } = useConsultation(call)
  const card = <ConsultationCard {...call} opened />
  if (skip) {
    // With no advisors, the card has the button that makes some.
    const open = skip.reason === 'no-advisors'
    return (
      <RunLine label={`${t('title')} · ${t('notConsulted')}`} notes={[skipText(skip)]} open={open}>
        {card}
      </RunLine>
    )
  }
  if (bare) {
    return (
      <RunLine label={t('title')} tone={bare.isError ? 'warning' : 'neutral'} notes={[bare.isError && bare.text]}>
        {card}
      </RunLine>
    )
  }
  if (!view?.run) return null

  const { run, messages } = view
  const { state, headCount, seats, dissenters, agreedEarly, failure, followedUp } = run
  const isOffline = state === 'running' && live.failure
  const notFound = messages.flatMap(({ receipts = [] }) => receipts).filter(({ foundIn }) => !foundIn).length
  const label = [
    run.remembered && t('rememberedLine', { age: facts.age(run) }),
    t('advisorCount', { answered: headCount.answered.length, asked: seats.length }),
    headCount.dropped.length > 0 && t('droppedLine', { count: headCount.dropped.length }),
    run.unseated?.[0] && t('unseatedLine', { count: run.unseated.length }),
    dissenters > 0 && t(dissenters > 1 ? 'dissenters' : 'dissenter', { count: dissenters }),
    agreedEarly && t('agreed'),
    state !== 'done' && t(`${state}Line`),
  ]
  const notes = [
    isOffline && t('disconnected'),
    failure && facts.problem(failure),
    facts.changed(run),
    notFound > 0 && t('notFoundLine', { count: notFound }),
    run.attachments.some(({ note }) => note) && t('notAllSent'),
    ...[...headCount.silent, ...headCount.dropped].map(
      (silent) => silent.problem && `${silent.seat.name}: ${facts.problem(silent.problem)}`,
    ),
    unsent && !followedUp && t('unsent'),
  ].filter(Boolean)
  return (
    <RunLine
      label={label.filter(Boolean).join(' · ')}
      tone={notes.length > 0 ? 'warning' : state === 'running' ? 'busy' : 'neutral'}
      notes={notes}
      action={<ActionButton class="cf-button" run={run} messages={messages} unsent={unsent} onChange={live.refresh} />}
    >
      {card}
    </RunLine>
  )
}

/** A report that was posted to the agent, or a hint to consult. */
export function GroupMessage({ text, summary, data }: MessageProps) {
  const t = useText()
  const line = data ? String(data.line ?? summary.replace('Advisor group: ', '')) : t('hint')
  return <MessageRow senders={[{ from: t('title'), line }]} text={text} />
}
