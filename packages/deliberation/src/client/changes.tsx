import { Button, Disclosure, Notice, useApi } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import type { ChangeReview, RunAddress } from '../wire.ts'
import { useChangeText } from './change-text.ts'
import { LineFindingView } from './line-finding.tsx'

const SKIPPED_SHOWN = 200

interface ChangesProps {
  address: RunAddress
  changes: ChangeReview
  /** Findings can be sent once their run has ended, and while it is stored. Called when some were. */
  onSent?(): void
  ratingOf(place: number): ComponentChildren
}

export function Changes({ address, changes, onSent, ratingOf }: ChangesProps) {
  const t = useChangeText()
  const api = useApi()
  const [choices, setChoices] = useState<Record<number, boolean>>({})
  const [sending, setSending] = useState(false)
  const [error, setError] = useState<string>()
  const { findings, cwd } = changes
  const isChosen = findings.map(
    ({ severity, sent, changedSince }, place) =>
      choices[place] ?? ((severity === 'serious' || findings.length === 1) && !sent && !changedSince),
  )
  const chosen = isChosen.flatMap((is, place) => (is ? place : []))

  async function fix() {
    setSending(true)
    const result = await api.post('fix', { ...address, findings: chosen })
    setSending(false)
    setError(result.ok ? undefined : result.error)
    if (!result.ok) return
    setChoices(Object.fromEntries(findings.map((_, place) => [place, false])))
    onSent?.()
  }

  return (
    <>
      <div class="dl-scope">
        <Scope {...changes} />
        {onSent && findings.length > 0 && (
          <Button variant="primary" disabled={sending || chosen.length === 0} onClick={fix}>
            {chosen.length > 1 ? t('fixThese', { count: chosen.length }) : t('fixThis')}
          </Button>
        )}
      </div>
      {error && <Notice tone="error">{error}</Notice>}
      {changes.source === 'file-tools' && <Notice>{t('withoutGit')}</Notice>}
      {findings.length > 0 && (
        <ul class="dl-line-findings">
          {findings.map((finding, place) => (
            <LineFindingView
              finding={finding}
              sessionId={address.sessionId}
              cwd={cwd}
              rating={ratingOf(place)}
              key={`${place} ${finding.sent}`}
            >
              {onSent && (
                <input
                  type="checkbox"
                  aria-label={t('choose', finding)}
                  checked={isChosen[place]}
                  onChange={({ currentTarget }) => setChoices({ ...choices, [place]: currentTarget.checked })}
                />
              )}
            </LineFindingView>
          ))}
        </ul>
      )}
      <Skipped {...changes} />
    </>
  )
}

function Scope({ scope, source, since, files, added, deleted }: ChangeReview) {
  const t = useChangeText()
  const tree = source === 'file-tools' ? t('inSession') : since ? t('sinceRef', { ref: since }) : t('uncommitted')
  const size =
    files === 0
      ? t('noChanges')
      : `${files === 1 ? t('oneFile') : t('files', { count: files })} · +${added} −${deleted}`
  return <span class="cf-hint">{`${scope === 'turn' ? t('inTurn') : tree} · ${size}`}</span>
}

function Skipped(changes: ChangeReview) {
  const t = useChangeText()
  const { skipped } = changes
  if (skipped.length === 0) return null
  return (
    <Disclosure summary={t('notReviewed', { count: skipped.length })} open={changes.hasGaps}>
      <ul class="dl-skipped">
        {skipped.slice(0, SKIPPED_SHOWN).map(({ path, reason, partly }) => (
          <li>
            <code>{path}</code>{' '}
            <span class="cf-hint">{[partly && t('partly'), t(reason)].filter(Boolean).join(' · ')}</span>
          </li>
        ))}
        {skipped.length > SKIPPED_SHOWN && <li>…</li>}
      </ul>
    </Disclosure>
  )
}
