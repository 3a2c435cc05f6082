import { Button, useApi, useLanguage } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import { useText } from './text.ts'

export function Starter({ onCreated }: { onCreated(): unknown }) {
  const t = useText()
  const api = useApi()
  const language = useLanguage()
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string>()

  async function create() {
    setBusy(true)
    const reply = await api.post('starter-panel', { language })
    if (reply.ok) await onCreated()
    else setError(reply.error)
    setBusy(false)
  }

  return (
    <div class="ag-starter cf-inline">
      <span class={`cf-grow ${error ? 'cf-error' : 'cf-hint'}`} aria-live="polite">
        {error ?? t('starterHelp')}
      </span>
      <Button variant="primary" disabled={busy} onClick={create}>
        {t('starter')}
      </Button>
    </div>
  )
}
