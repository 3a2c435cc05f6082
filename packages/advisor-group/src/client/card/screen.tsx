import { formatTokens, Icon, RatingButtons } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { CardView } from '../../wire.ts'
import { Avatar } from './bubble.tsx'
import { Chat } from './chat.tsx'
import { ActionButton, CopyButton, type Discussion } from './controls.tsx'
import { useFacts } from './facts.ts'
import { useText } from './text.ts'
import type { Consultation } from './use-consultation.ts'

export function Screen({ view, question, live, unsent, opened }: Consultation & { view: CardView; opened?: boolean }) {
  const facts = useFacts()
  const { t } = facts
  const { look, run, messages } = view
  const [chosen, choose] = useState<boolean>()
  const open = chosen ?? opened ?? look.autoExpand
  const known = run?.remembered ? 'remembered' : (run?.state ?? 'waiting')
  // Without the host's word for it, nothing is shown as live.
  const status = known === 'running' && live.failure ? 'offline' : known
  const synthesis = messages.at(-1)?.kind === 'synthesis' ? messages.at(-1) : undefined
  const problem = synthesis?.problem ? undefined : run?.failure
  const isAdvice = synthesis?.state === 'done'

  return (
    <section class="ag-crt" data-theme={look.theme} data-status={status} aria-label={t('title')}>
      <div class="ag-screen">
        <header class="ag-head">
          <button type="button" class="ag-toggle" aria-expanded={open} onClick={() => choose(!open)}>
            <Icon name="chevron" />
            <span class="ag-title">{t('title')}</span>
            <span class="ag-topic">{!(open && run) && (run?.question ?? question)}</span>
            {open && run && <Roster run={run} messages={messages} />}
          </button>
          <span class="ag-status" aria-live="polite">
            {t(status)}
          </span>
          {run && <ActionButton class="ag-key" run={run} messages={messages} unsent={unsent} onChange={live.refresh} />}
        </header>
        {status === 'offline' && <p class="ag-alert">{t('disconnected')}</p>}
        {problem && <p class="ag-alert">{facts.problem(problem)}</p>}
        {unsent && !run?.remembered && <p class="ag-alert">{t('unsent')}</p>}
        {run?.precedent && (
          <p class="ag-alert ag-precedent">
            {t(run.remembered ? 'askedBefore' : run.precedent.ratedWrong ? 'askedWrong' : 'askedAlike', {
              age: facts.age(run),
              question: run.precedent.question.slice(0, 200),
            })}{' '}
            <span class="ag-problem">{facts.changed(run)}</span>
          </p>
        )}
        {run && open && (
          <>
            <Chat
              run={run}
              messages={run.remembered ? messages.slice(-1) : messages}
              showTimestamps={look.showTimestamps}
            />
            <footer class="ag-foot">
              <Figures run={run} messages={messages} />
              {run.followedUp && <span class="ag-note">{t('followedUp')}</span>}
              {isAdvice && <RatingButtons runId={run.id} item="advice" />}
              <CopyButton run={run} messages={messages} />
            </footer>
          </>
        )}
      </div>
    </section>
  )
}

function Roster({ run, messages }: Discussion) {
  return (
    <span class="ag-roster" aria-hidden="true">
      {run.seats.map((seat, position) => (
        <span
          key={seat.id}
          title={`${seat.name} · ${seat.model}`}
          data-state={messages.findLast(({ advisorId }) => advisorId === seat.id)?.state ?? 'waiting'}
        >
          <Avatar seat={seat} position={position} />
        </span>
      ))}
    </span>
  )
}

function Figures({ run, messages }: Discussion) {
  const t = useText()
  const tokens = run.remembered ? 0 : messages.reduce((sum, message) => sum + message.tokens, 0)
  const figures = [
    t(run.style),
    t('roundOf', { round: Math.max(run.firstRound, ...messages.map(({ round }) => round)), last: run.lastRound }),
    t('tokens', { count: formatTokens(tokens) }),
  ]
  return <span class="ag-figures">{figures.join(' · ')}</span>
}
