import { Badge, Elapsed, formatTokens, SessionLink, Spinner, useLanguage } from '@dsh-confer/ui'
import type { Branch } from '../wire.ts'
import { useChangeText } from './change-text.ts'
import { useFindingCount, useText } from './text.ts'

export function Lane({ branch, parentId, named }: { branch: Branch; parentId: string; named: boolean }) {
  const t = useText()
  const ofChanges = useChangeText()
  const { progress, runId, omitted } = branch
  const language = useLanguage()
  const why = progress.why?.[language] ?? branch.diagnostic
  const steps = branch.historyWindow?.projectedSteps
  const files = branch.share?.paths.length
  const facts = [
    named && t(branch.role),
    files !== undefined && (files === 1 ? ofChanges('oneFile') : ofChanges('files', { count: files })),
    steps !== undefined && (steps === 1 ? t('oneStep') : t('steps', { count: steps })),
    progress.model ? `${branch.route} (${progress.model.slice(progress.model.indexOf('/') + 1)})` : branch.route,
    branch.capability,
  ]
  return (
    <li class="dl-lane">
      <div class="dl-lane-name">
        <span class="dl-label">{named ? branch.label : t(branch.role)}</span>
        <State branch={branch} />
      </div>
      <div class="dl-lane-cost">
        {progress.tokens > 0 && <span class="cf-figure">{t('tokens', { count: formatTokens(progress.tokens) })}</span>}
        {runId && <Elapsed from={progress.startedAt} to={progress.endedAt} />}
        {runId && (
          <SessionLink sessionId={runId} parentId={parentId}>
            {t('open')}
          </SessionLink>
        )}
      </div>
      <div class="cf-hint" title={progress.model}>
        {facts.filter(Boolean).join(' · ')}
      </div>
      {why && <p class="dl-note">{why}</p>}
      {progress.withoutTools && <p class="dl-note">{t('withoutTools')}</p>}
      {omitted && omitted.texts > 0 && <p class="dl-note">{t('shortened', omitted)}</p>}
      {omitted && omitted.images > 0 && <p class="dl-note">{t('imagesLeftOut', omitted)}</p>}
    </li>
  )
}

function State({ branch: { stopReason, packet, share, progress, runId } }: { branch: Branch }) {
  const t = useText()
  const findingCount = useFindingCount()
  if (stopReason === undefined) {
    return (
      <span class="cf-inline cf-hint">
        <Spinner />
        {t(progress.activity)}
      </span>
    )
  }
  const findings = packet?.items?.length ?? share?.findings
  if (findings) return <Badge tone="info">{findingCount(findings)}</Badge>
  if (stopReason === 'completed' || stopReason === 'aborted') {
    return <Badge>{t(stopReason === 'aborted' ? stopReason : share ? 'nothingFound' : 'nothingToAdd')}</Badge>
  }
  return <Badge tone={runId ? 'error' : 'warning'}>{t(stopReason)}</Badge>
}
