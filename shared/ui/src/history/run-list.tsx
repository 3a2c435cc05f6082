import type { HistoryFilter, HistoryPage, RunOutcome } from '@dsh-confer/core/wire'
import { useState } from 'preact/hooks'
import { useLanguage } from '../environment.ts'
import { formatDuration, formatTokens } from '../format.ts'
import { Badge, Button, SessionLink, type Tone } from '../primitives.tsx'
import { RatingButtons } from '../rating.tsx'
import { Loaded } from '../settings/section.tsx'
import { ConfirmedButton } from './confirmed-button.tsx'
import { queryOf } from './filters.tsx'
import { formatMoney } from './money.ts'
import { useText } from './text.ts'

const TONES: Record<RunOutcome, Tone> = { raised: 'info', clear: 'success', unchecked: 'warning', stopped: 'neutral' }

/** The button that had the focus is gone with its row. */
function takeFocus(element: HTMLElement | null): void {
  element?.focus()
}

interface ListProps {
  filter: HistoryFilter
  currency: string
  /** A run was rated or deleted. */
  onChange(): void
}

/** One page, which draws the next below it on request. */
export function RunList({ before, ...list }: ListProps & { before?: string }) {
  const t = useText()
  const [showsMore, showMore] = useState(false)
  return (
    <Loaded<HistoryPage> path={`history?${queryOf({ ...list.filter, before })}`}>
      {({ entries, next }) => (
        <>
          {entries.length === 0 && <p class="cf-intro">{t('noMatch')}</p>}
          {entries.map((entry) => (
            <Entry key={entry.runId} {...list} entry={entry} />
          ))}
          {next &&
            (showsMore ? (
              <RunList {...list} before={next} />
            ) : (
              <Button onClick={() => showMore(true)}>{t('more')}</Button>
            ))}
        </>
      )}
    </Loaded>
  )
}

function Entry({ entry, currency, onChange }: ListProps & { entry: HistoryPage['entries'][number] }) {
  const t = useText()
  const language = useLanguage()
  const [isDeleted, setDeleted] = useState(false)
  const { runId, plugin, at, outcome, details, workspace } = entry
  if (isDeleted)
    return (
      <p class="cf-hint cf-run" role="status" tabIndex={-1} ref={takeFocus}>
        {t('deleted')}
      </p>
    )

  const when = new Date(at).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' })
  const cost = [
    formatDuration(entry.ms, language),
    entry.tokens > 0 && t('tokenCount', { count: formatTokens(entry.tokens) }),
    formatMoney(entry, currency),
    ...entry.models,
  ]
  function onDeleted() {
    setDeleted(true)
    onChange()
  }
  return (
    <article class="cf-run" aria-label={`${plugin}, ${when}`}>
      <div class="cf-inline">
        <b>{plugin}</b>
        {details?.running ? <Badge>{t('running')}</Badge> : <Badge tone={TONES[outcome]}>{t(outcome)}</Badge>}
        <span class="cf-hint cf-grow">{when}</span>
        <SessionLink sessionId={entry.sessionId}>
          <span class="cf-clamped">
            {entry.sessionTitle ?? workspace.split(/[\\/]/).findLast(Boolean) ?? t('session')}
          </span>
        </SessionLink>
      </div>
      {details?.subject && <div class="cf-hint cf-clamped">{details.subject}</div>}
      {!details && <div class="cf-hint">{t(entry.isPrivate ? 'private' : 'noDetails')}</div>}
      {details?.failure && <div class="cf-hint">{details.failure[language]}</div>}
      {details?.items.map(({ id, text, verdict }) => (
        <div key={id} class="cf-inline">
          <span class="cf-grow cf-clamped" title={text}>
            {verdict ? t(verdict, { text }) : text}
          </span>
          <RatingButtons runId={runId} item={id} onRated={onChange} />
        </div>
      ))}
      <div class="cf-inline">
        <span class="cf-hint cf-grow">{cost.filter(Boolean).join(' · ')}</span>
        {!details?.running && (
          <ConfirmedButton
            label={t('delete')}
            warning={t('deleteWarning')}
            path="history/delete"
            body={{ runId }}
            onDone={onDeleted}
          />
        )}
      </div>
    </article>
  )
}
