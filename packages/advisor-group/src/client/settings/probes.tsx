import { Button, Notice, Spinner, useApi, useSettings } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import { useText } from './text.ts'

/** An advisor as it stands in the form. */
export type Draft = Partial<
  Record<'id' | 'provider' | 'model' | 'baseURL' | 'protocol' | 'authMode' | 'apiKey' | 'apiKeyEnv', string>
>

interface Probed {
  models?: string[]
  modelCount?: number
  answered?: boolean
}

interface ProbesProps {
  draft: Draft
  /** A saved key is not in the form, so this count stands for it. */
  keyEdits: number
  onPick(model: string): void
}

export function Probes({ draft, keyEdits, onPick }: ProbesProps) {
  const t = useText()
  const api = useApi()
  const settings = useSettings()
  const [busy, setBusy] = useState(false)
  const [outcome, setOutcome] = useState<{ ok: boolean; text: string; of: string }>()
  const [fetched, setFetched] = useState<string[]>([])
  // An outcome is shown only while the form still holds what was tried.
  // Joined, so that an unset field reads the same once a save has given it an empty default.
  const tried = [draft.model, draft.baseURL, draft.protocol, draft.authMode, draft.apiKeyEnv, keyEdits].join('\n')

  function describe({ models, modelCount = 0, answered }: Probed): string {
    if (models) return t('found', { count: models.length })
    return answered ? t('answered') : t('listed', { count: modelCount })
  }

  async function probe(route: string) {
    setBusy(true)
    setOutcome(undefined)
    // This waits for a save in flight. A key's variable can be tried only once it is saved.
    await settings.reload()
    const reply = await api.post<Probed>(route, { ...draft, advisorId: draft.id })
    setBusy(false)
    setOutcome({ ok: reply.ok, text: reply.ok ? describe(reply.value) : reply.error, of: tried })
    if (reply.ok && reply.value.models) setFetched(reply.value.models)
  }

  const disabled = busy || !draft.provider
  return (
    <div class="ag-probes cf-stack">
      <div class="cf-inline">
        {busy && <Spinner />}
        {fetched.length > 0 && (
          <select
            class="cf-input"
            aria-label={t('pickModel')}
            value=""
            onChange={(event) => onPick(event.currentTarget.value)}
          >
            <option value="" hidden>
              {t('pickModel')}
            </option>
            {fetched.map((model) => (
              <option value={model}>{model}</option>
            ))}
          </select>
        )}
        <Button disabled={disabled} onClick={() => probe('models')}>
          {t('fetchModels')}
        </Button>
        <Button disabled={disabled} onClick={() => probe('test-connection')}>
          {t('test')}
        </Button>
      </div>
      <div aria-live="polite">
        {outcome?.of === tried && <Notice tone={outcome.ok ? 'success' : 'error'}>{outcome.text}</Notice>}
      </div>
    </div>
  )
}
