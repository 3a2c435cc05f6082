import { SettingRow, useSettings, type EditorProps } from '@dsh-confer/ui'
import type { ProvidersView } from '../../wire.ts'
import type { Draft } from './probes.tsx'
import { useText } from './text.ts'

/** Before the id of a preset that has the same id as a host route. */
const DIRECT = 'direct:'

/** What each advisor had with the providers that it has left. The server keeps each key with its own address. */
const leftBehind = new Map<string | undefined, Map<string, Draft>>()

interface ProviderRowProps extends EditorProps {
  known: ProvidersView
  isDirect: boolean
  /** The advisor as it is in force has a model. */
  works: boolean
}

export function ProviderRow({ field, path, known, isDirect, works }: ProviderRowProps) {
  const t = useText()
  const settings = useSettings()
  const advisorPath = path.slice(0, -1)
  const provider = String(settings.get(path) ?? '')
  const draft = settings.get(advisorPath) as Draft
  const connections = leftBehind.get(draft.id) ?? new Map<string, Draft>()
  const direct = (id: string) => (known.providers.some((route) => route.id === id) ? DIRECT + id : id)
  const value = isDirect ? direct(provider) : provider
  const presets = known.presets.map(({ id, name }) => ({ id: direct(id), name }))
  const listed = [...known.providers, ...presets].map(({ id }) => id)
  // A name that only this advisor uses stays on offer after it has been left.
  const names = new Set([...connections.keys(), value].filter((id) => ![...listed, known.custom, ''].includes(id)))
  const options = (list: ProvidersView['providers']) => list.map(({ id, name }) => <option value={id}>{name}</option>)

  function pick(choice: string) {
    const { model, baseURL, protocol, authMode, apiKeyEnv, apiKey: _typed, ...kept } = draft
    connections.set(value, { model, baseURL, protocol, authMode, apiKeyEnv })
    if (draft.id) leftBehind.set(draft.id, connections)
    // Without an address of its own, the preset's id would mean the host's route.
    const shadowed = known.presets.find(({ id }) => DIRECT + id === choice)
    const connection = connections.get(choice) ?? { baseURL: shadowed?.baseURL }
    const next = { ...kept, ...connection, provider: choice.replace(DIRECT, '') }
    // One arrow key gets here, so an advisor that works stays in force until the next edit.
    void settings.set(advisorPath, next, { hold: works && !connection.model })
  }

  return (
    <SettingRow field={field} path={path}>
      {(attributes) => (
        <select {...attributes} class="cf-input" value={value} onChange={(event) => pick(event.currentTarget.value)}>
          {value === '' && <option value="">{t('choose')}</option>}
          <optgroup label={t('hostRoutes')}>{options(known.providers)}</optgroup>
          <optgroup label={t('presets')}>{options(presets)}</optgroup>
          {options(Array.from(names, (id) => ({ id, name: id.replace(DIRECT, '') })))}
          <option value={known.custom}>{t('custom')}</option>
        </select>
      )}
    </SettingRow>
  )
}
