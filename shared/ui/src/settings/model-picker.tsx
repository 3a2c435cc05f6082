import { useContext, useState } from 'preact/hooks'
import { ModelsContext, useHostModels } from './context.tsx'
import { useText } from './page-text.ts'
import { TextInput, type ControlAttributes } from './text-input.tsx'

/** No `provider/model` looks like this. */
const OTHER = '?'

interface ModelPickerProps extends ControlAttributes {
  name: string
  /** `provider/model`, or empty for none. */
  value: string
  onChange(value: string): void
}

/** Offers the host's models. One that the host does not list can be typed. */
export function ModelPicker({ name, value, onChange, ...attributes }: ModelPickerProps) {
  const t = useText()
  const listing = useContext(ModelsContext)
  const models = useHostModels().map((model) => ({ ...model, route: `${model.provider}/${model.model}` }))
  const [typing, setTyping] = useState(false)
  const unlisted = value !== '' && !models.some((model) => model.route === value)

  function pick(choice: string) {
    setTyping(choice === OTHER)
    if (choice !== OTHER) onChange(choice)
  }

  return (
    <div class="cf-stack">
      <select
        {...attributes}
        class="cf-input"
        value={typing ? OTHER : value}
        onChange={(event) => pick(event.currentTarget.value)}
      >
        <option value="">{t('unset')}</option>
        {unlisted && <option value={value}>{value}</option>}
        {[...Map.groupBy(models, (model) => model.providerName)].map(([provider, group]) => (
          <optgroup key={provider} label={provider}>
            {group.map((model) => (
              <option value={model.route}>{model.name}</option>
            ))}
          </optgroup>
        ))}
        <option value={OTHER}>{t('otherModel')}</option>
      </select>
      {typing && (
        <TextInput
          aria-label={t('modelName', { name })}
          placeholder="provider/model"
          value={value}
          onCommit={(text) => onChange(text.trim())}
        />
      )}
      {listing?.ok === false && <span class="cf-error">{t('modelsFailed', { error: listing.error })}</span>}
    </div>
  )
}
