import { Button, Setting, useApi, useLanguage, useSettings, type EditorProps } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import { useText } from './text.ts'

export function Starter({ onCreated }: { onCreated(): void }) {
  const t = useText()
  const api = useApi()
  const language = useLanguage()
  const [busy, setBusy] = useState(false)
  const [error, setError] = useState<string>()

  async function create() {
    setBusy(true)
    const reply = await api.post('starter-panel', { language })
    setBusy(false)
    if (reply.ok) onCreated()
    else setError(reply.error)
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

export function AdvisorsEditor({ field, path }: EditorProps) {
  const settings = useSettings()
  const isEmpty = ((settings.get(path) ?? []) as unknown[]).length === 0
  return (
    <>
      {isEmpty && <Starter onCreated={settings.reload} />}
      <Setting field={field} path={path} />
    </>
  )
}
