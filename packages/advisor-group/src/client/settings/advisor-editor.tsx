import { Button, Disclosure, Fields, SettingRow, TextInput } from '@dsh-confer/ui'
import { useFetch, useHostModels, useSettings, type EditorProps } from '@dsh-confer/ui'
import { useEffect, useState } from 'preact/hooks'
import type { ProvidersView } from '../../wire.ts'
import { Probes, type Draft } from './probes.tsx'
import { ProviderRow } from './provider-row.tsx'
import { useText } from './text.ts'

const CONNECTION = ['baseURL', 'protocol', 'apiKeyEnv']
const IN_FRONT = ['name', 'provider', 'apiKey', 'model', 'systemPrompt']

/** One advisor: what is needed to reach its model first, and the rest behind a disclosure. */
export function AdvisorEditor({ field, path }: EditorProps) {
  const t = useText()
  const settings = useSettings()
  const draft = settings.get(path) as Draft
  const { result } = useFetch<ProvidersView>('providers')
  const known = result?.ok ? result.value : { providers: [], presets: [], custom: '' }
  const hostModels = useHostModels().filter(({ provider }) => provider === draft.provider)
  useOwnId(path, draft)

  const fields = 'fields' in field ? field.fields : []
  const pick = (...keys: string[]) => fields.filter(({ key }) => keys.includes(key))
  const editor = (key: string) => ({ field: pick(key)[0] ?? field, path: [...path, key] })
  // An unfinished row above this one is not in the saved list, so positions may differ.
  const saved = settings.view.config.advisors as Draft[]
  const position = saved.findIndex(({ id }) => id === draft.id)
  const has = (secret: string) =>
    saved[position]?.provider === draft.provider && settings.view.secrets.includes(`advisors.${position}.${secret}`)
  const hasKey = has('apiKey')
  const works = Boolean(saved[position]?.model)
  const [keyEdits, setKeyEdits] = useState(0)
  const keyRow = (
    <KeyRow
      {...editor('apiKey')}
      savedKey={hasKey ? t('keySaved') : has('apiKeyRefs') ? t('keyElsewhere') : undefined}
      onEdit={() => setKeyEdits(keyEdits + 1)}
    />
  )
  const isHostRoute = known.providers.some(({ id }) => id === draft.provider) && !draft.baseURL && !draft.apiKeyEnv
  const isDirect = result !== undefined && Boolean(draft.provider) && (!isHostRoute || hasKey)
  const inFront = isDirect ? [...IN_FRONT, ...CONNECTION] : IN_FRONT
  const preset = known.presets.find(({ id }) => id === draft.provider)

  return (
    <>
      <Fields fields={pick('name')} path={path} />
      <ProviderRow {...editor('provider')} known={known} isDirect={isDirect} works={works} />
      {isDirect && (
        <>
          <TextRow {...editor('baseURL')} placeholder={preset?.baseURL ?? 'https://…/v1'} />
          <Fields fields={pick('protocol')} path={path} />
          {keyRow}
          <TextRow {...editor('apiKeyEnv')} placeholder={preset?.apiKeyEnv} />
        </>
      )}
      <TextRow
        {...editor('model')}
        missing={works && !draft.model}
        suggestions={hostModels.map(({ model }) => model)}
      />
      <Probes
        key={draft.provider}
        draft={draft}
        keyEdits={keyEdits}
        onPick={(model) => settings.set([...path, 'model'], model)}
      />
      <Fields fields={pick('systemPrompt')} path={path} />
      <div class="ag-more">
        <Disclosure summary={t('more')}>
          <Fields fields={fields.filter(({ key }) => !inFront.includes(key))} path={path} />
          {!isDirect && keyRow}
        </Disclosure>
      </div>
    </>
  )
}

/** Nobody should have to invent an id. It is random, so that a new advisor never inherits a removed one's key. */
function useOwnId(path: EditorProps['path'], draft: Draft) {
  const settings = useSettings()
  // A row that is left blank stays blank, so that closing the page drops it without a word.
  const needsId = draft.id === undefined && Object.keys(draft).length > 0
  useEffect(() => {
    if (needsId) void settings.set([...path, 'id'], `advisor-${Math.random().toString(36).slice(2, 6)}`)
  }, [needsId])
}

function TextRow({
  field,
  path,
  placeholder,
  suggestions,
  missing,
}: EditorProps & { placeholder?: string; suggestions?: string[]; missing?: boolean }) {
  const settings = useSettings()
  return (
    <SettingRow field={field} path={path} missing={missing}>
      {(attributes) => (
        <>
          <TextInput
            {...attributes}
            {...(suggestions && { list: `${attributes.id}-list` })}
            value={String(settings.get(path) ?? '')}
            placeholder={placeholder}
            onCommit={(text) => settings.set(path, text.trim() || undefined)}
          />
          <datalist id={`${attributes.id}-list`}>
            {suggestions?.map((model) => (
              <option value={model} />
            ))}
          </datalist>
        </>
      )}
    </SettingRow>
  )
}

/** A list is saved whole and without its keys, so an absent key means "keep it" and clearing has to be said. */
function KeyRow({ field, path, savedKey, onEdit }: EditorProps & { savedKey?: string; onEdit(): void }) {
  const t = useText()
  const settings = useSettings()

  function edit(key: string, value: unknown) {
    onEdit()
    void settings.set(path.with(-1, key), value)
  }

  return (
    <SettingRow field={field} path={path}>
      {(attributes) => (
        <div class="cf-inline">
          <TextInput
            {...attributes}
            kind="password"
            value={String(settings.get(path) ?? '')}
            placeholder={savedKey}
            onCommit={(text) => edit('apiKey', text.trim() || undefined)}
          />
          {savedKey && <Button onClick={() => edit('clearApiKey', true)}>{t('clear')}</Button>}
        </div>
      )}
    </SettingRow>
  )
}
