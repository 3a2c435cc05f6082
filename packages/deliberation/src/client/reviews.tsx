import { DockBar, Elapsed, Mark, Notice, Spinner, useLive, useWatch } from '@dsh-confer/ui'
import type { AnswerMarkProps, SessionProps } from '@dsh-confer/ui'
import type { Reviews, ReviewSummary, RunAddress } from '../wire.ts'
import { useNotes } from './lines.tsx'
import { CancelButton, RunView, useRun } from './run-view.tsx'
import { useFindingCount, useText } from './text.ts'

const WATCH_MS = 500

const reviewsPath = (sessionId: string) => `reviews?${new URLSearchParams({ sessionId })}`

/** Says why a Turn that has its answer has not ended. */
export function ReviewDock({ sessionId, sessionRunning }: SessionProps) {
  const t = useText()
  const live = useLive<Reviews>(reviewsPath(sessionId))
  const { value, running } = live
  useWatch(live, sessionRunning, value?.enabled ? WATCH_MS : undefined)

  const review = running && value?.reviews.find(({ state }) => state === 'running')
  if (!review) return null
  return (
    <DockBar>
      <Spinner />
      {t('reviewing')}
      <span aria-hidden="true">
        <Elapsed from={review.startedAt} />
      </span>
      <CancelButton sessionId={sessionId} id={review.id} label={t('skip')} />
    </DockBar>
  )
}

export function ReviewMark({ sessionId, messageId, sessionRunning }: AnswerMarkProps) {
  const t = useText()
  const review = useLive<Reviews>(reviewsPath(sessionId)).value?.reviews.find(({ answerIds }) =>
    answerIds.includes(messageId),
  )
  // The agent's copy of a review is in view and begins with its first finding.
  const isInView = review?.state === 'update' && review.findings === 1 && !review.observed && !review.ofChanges
  const hasNotes = review && !isInView && (review.hasGaps || ['update', 'skipped', 'failed'].includes(review.state))
  const live = useRun(hasNotes ? { sessionId, id: review.id } : undefined)
  const notes = useNotes(live.value)
  useWatch(live, sessionRunning && review?.ofChanges === true)
  if (!review) return null
  const isSerious = live.value?.changes?.findings.some(
    ({ severity, changedSince }) => severity === 'serious' && !changedSince,
  )
  return (
    <Mark
      label={<MarkText review={review} />}
      tone={isSerious ? 'warning' : TONES[review.state]}
      notes={notes}
      title={t('automaticTitle')}
    >
      <Review sessionId={sessionId} id={review.id} />
    </Mark>
  )
}

const TONES = {
  running: 'busy',
  update: 'info',
  no_update: 'success',
  skipped: 'warning',
  stopped: 'neutral',
  failed: 'warning',
} as const

const MARKS = {
  running: 'reviewing',
  no_update: 'markClear',
  skipped: 'markSkipped',
  stopped: 'markStopped',
  failed: 'markFailed',
} as const

function MarkText({ review: { state, findings, observed } }: { review: ReviewSummary }) {
  const t = useText()
  const findingCount = useFindingCount()
  if (state !== 'update') return <>{t(MARKS[state])}</>
  return <>{t(observed ? 'markObserved' : 'markFindings', { findings: findingCount(findings) })}</>
}

function Review(address: RunAddress) {
  const t = useText()
  const live = useRun(address)
  const { value: run, failure } = live
  return (
    <>
      {run && <RunView address={address} run={run} live={live} />}
      {run?.delivery && <div class="cf-hint">{t(run.delivery)}</div>}
      {run === null && <Notice>{t('noRecord')}</Notice>}
      {failure && <Notice tone="error">{failure.error}</Notice>}
    </>
  )
}
