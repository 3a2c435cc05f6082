import { Button, Notice, RatingButtons, useApi, useLanguage, useLive, type Live } from '@dsh-confer/ui'
import { useEffect } from 'preact/hooks'
import type { RunAddress, RunResult, RunView as View } from '../wire.ts'
import { Changes } from './changes.tsx'
import { Findings } from './findings.tsx'
import { Lane } from './lane.tsx'
import { useText } from './text.ts'

/** The value is `null` if the server knows no such run. Without an address, nothing is asked. */
export function useRun(address: RunAddress | undefined, active = false) {
  return useLive<View | null>(address && `run?${new URLSearchParams({ ...address })}`, { active })
}

interface RunViewProps {
  address: RunAddress
  run: RunResult & Pick<View, 'why'>
  live: Live<View | null>
  /** Shows the labels that the Primary gave its branches. */
  named?: boolean
}

export function RunView({ address, run: { branches, changes, why }, live, named = false }: RunViewProps) {
  const t = useText()
  const language = useLanguage()
  const hasFindings = Boolean(changes?.findings.length)
  const ended = live.running ? undefined : live.value
  const ratingOf = (place: number) => ended && <RatingButtons runId={ended.runId} item={`finding-${place}`} />
  // The user may come back from fixing them in an editor.
  useEffect(() => {
    if (hasFindings) addEventListener('focus', live.refresh)
    return () => removeEventListener('focus', live.refresh)
  }, [hasFindings, live.refresh])
  return (
    <>
      {why && <Notice tone="error">{why[language]}</Notice>}
      {branches.length > 0 && (
        <ul class="dl-lanes" aria-label={t('branches')}>
          {branches.map((branch) => (
            <Lane key={branch.label} branch={branch} parentId={address.sessionId} named={named} />
          ))}
        </ul>
      )}
      {changes && (
        <Changes address={address} changes={changes} onSent={ended ? live.refresh : undefined} ratingOf={ratingOf} />
      )}
      <Findings branches={branches} ratingOf={(place) => ratingOf((changes?.findings.length ?? 0) + place)} />
    </>
  )
}

export function CancelButton({ label, ...address }: RunAddress & { label: string }) {
  const api = useApi()
  return (
    <Button variant="ghost" onClick={() => api.post('cancel', address)}>
      {label}
    </Button>
  )
}
