import { Button, useApi, useLive } from '@dsh-confer/ui'
import type { Branch, RunView as View } from '../wire.ts'
import { Findings } from './findings.tsx'
import { Lane } from './lane.tsx'
import { useText } from './text.ts'

export interface RunAddress {
  sessionId: string
  id: string
  /** When a tool call ran, as its id may not be its own. */
  since?: string
  until?: string
}

/** The value is `null` if the server knows no such run. Without an address, nothing is asked. */
export function useRun(address: RunAddress | undefined, active = false) {
  return useLive<View | null>(address && `run?${new URLSearchParams({ ...address })}`, { active })
}

/** `named` shows the labels that the Primary gave its branches. */
export function RunView({
  sessionId,
  branches,
  named = false,
}: {
  sessionId: string
  branches: Branch[]
  named?: boolean
}) {
  const t = useText()
  return (
    <>
      <ul class="dl-lanes" aria-label={t('branches')}>
        {branches.map((branch) => (
          <Lane key={branch.label} branch={branch} parentId={sessionId} named={named} />
        ))}
      </ul>
      <Findings branches={branches} />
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
