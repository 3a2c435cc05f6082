import { Badge, Button, Disclosure, Elapsed, formatDuration, Markdown, Notice, SessionLink } from '@dsh-confer/ui'
import { RatingButtons, Spinner, useApi, useLanguage, type Tone } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { AskView } from '../wire.ts'
import { Problem } from './problem.tsx'
import { PROBLEMS } from './problems.ts'
import { useText } from './text.ts'

const TONES = {
  sending: 'neutral',
  delivered: 'neutral',
  working: 'info',
  done: 'success',
  partial: 'warning',
  timeout: 'warning',
  interrupted: 'neutral',
  withdrawn: 'neutral',
  error: 'error',
} satisfies Record<string, Tone>

function stageOf({ state, partial, error, takenAt, deliveredAt }: AskView): keyof typeof TONES {
  if (error === 'withdrawn') return 'withdrawn'
  if (state !== 'waiting') return state === 'done' && partial ? 'partial' : state
  if (takenAt !== undefined) return 'working'
  return deliveredAt === undefined ? 'sending' : 'delivered'
}

/** Without Chinese, a note shows in English unless its code says it all. */
function useNote({ note, noteZh, error }: AskView): string | undefined {
  if (useLanguage() !== 'zh') return note
  return noteZh ?? (error && !PROBLEMS[error].quote ? undefined : note)
}

/** One target and its answer. `live` is false for a snapshot, which must not seem to be still running. */
export function AskEntry({ ask, live, withQuestion }: { ask: AskView; live: boolean; withQuestion: boolean }) {
  const t = useText()
  const note = useNote(ask)
  const stage = stageOf(ask)
  const running = live && ask.state === 'waiting'
  return (
    <div class="sw-ask" data-stage={stage}>
      <div class="sw-head">
        <SessionLink sessionId={ask.targetSessionId}>
          <span class="sw-name">{ask.targetName}</span>
        </SessionLink>
        {ask.via === 'copy' && <Badge>{t('copy')}</Badge>}
        {ask.readOnly && <Badge>{t('readOnly')}</Badge>}
        <span class="sw-end">
          {(running || ask.settledAt !== undefined) && <Elapsed from={ask.createdAt} to={ask.settledAt} />}
          {running && <Spinner />}
          <span role="status">
            <Badge tone={TONES[stage]}>{t(stage)}</Badge>
          </span>
        </span>
      </div>
      {withQuestion && <div class="cf-hint sw-plain">{ask.question}</div>}
      {ask.copyBecause && (
        <div class="cf-hint">{t(ask.copyBecause === 'closed' ? 'copyAsClosed' : 'copyAsStopped')}</div>
      )}
      {running && stage === 'delivered' && <Queued askId={ask.askId} />}
      {ask.answer && <Markdown text={ask.answer} />}
      {live && ask.state === 'done' && ask.answer && <RatingButtons runId={ask.askId} item="advice" />}
      {ask.error && <Problem error={ask.error} message={ask.note ?? ''} zh={ask.noteZh} tone={TONES[stage]} />}
      {!ask.error && note && <Notice tone="warning">{note}</Notice>}
      <Disclosure summary={<span class="cf-hint">{t('details')}</span>}>
        <Details ask={ask} />
      </Disclosure>
    </div>
  )
}

function Queued({ askId }: { askId: string }) {
  const t = useText()
  const api = useApi()
  const [error, setError] = useState<string>()
  async function withdraw() {
    const result = await api.post('withdraw', { askId })
    setError(result.ok ? undefined : result.error)
  }
  return (
    <div class="sw-head">
      <span class={error ? 'cf-error' : 'cf-hint'}>{error ?? t('queued')}</span>
      <span class="sw-end">
        <Button onClick={withdraw}>{t('withdraw')}</Button>
      </span>
    </div>
  )
}

function Details({ ask }: { ask: AskView }) {
  const t = useText()
  const language = useLanguage()
  const note = useNote(ask)
  const { deliveredAt, takenAt, via } = ask
  const queuedMs = via === 'session' && deliveredAt && takenAt ? takenAt - deliveredAt : undefined
  const rows = [
    [t('question'), ask.question],
    [t('answeredBy'), t(via === 'copy' ? 'viaCopy' : 'viaSession')],
    [t('permissions'), ask.readOnly && t('held')],
    [t('queuedFor'), queuedMs !== undefined && formatDuration(queuedMs, language)],
    [t('hops'), ask.hop > 0 && String(ask.hop)],
    [t('postBack'), ask.detached && ask.state !== 'waiting' && t(ask.postBack ?? 'notPosted')],
    [t('note'), ask.error && note],
    [t('askId'), ask.askId],
    [t('sessionId'), ask.targetSessionId],
  ]
  return (
    <dl class="sw-facts">
      {rows
        .filter(([, value]) => value)
        .flatMap(([label, value]) => [<dt key={`${label}:`}>{label}</dt>, <dd key={label}>{value}</dd>])}
    </dl>
  )
}
