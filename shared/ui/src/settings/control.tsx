import type { Field } from '@dsh-confer/core/wire'
import { useLanguage } from '../environment.ts'
import { Button } from '../primitives.tsx'
import { useSettings, type EditorProps } from './context.tsx'
import { ModelPicker } from './model-picker.tsx'
import { useText } from './page-text.ts'
import { TextInput, type ControlAttributes } from './text-input.tsx'
import { dotted, isEmpty, parseNumber } from './values.ts'

type SimpleField = Exclude<Field, { fields: Field[] }>
type ControlProps = EditorProps<SimpleField> & { attributes: ControlAttributes }

/** The input for a field that holds one value. An emptied input unsets the field. */
export function Control({ field, path, attributes }: ControlProps) {
  const t = useText()
  const language = useLanguage()
  const settings = useSettings()
  const value = settings.get(path) ?? field.default
  const text = String(value ?? '')
  const set = (next: unknown) => (isEmpty(next) ? settings.unset(path) : settings.set(path, next))
  const input = { ...attributes, value: text, placeholder: t('unset') }

  switch (field.kind) {
    case 'boolean':
      return (
        <input
          {...attributes}
          type="checkbox"
          role="switch"
          class="cf-switch"
          checked={value === true}
          onChange={(event) => set(event.currentTarget.checked)}
        />
      )
    case 'number':
      return <TextInput {...input} kind="number" onCommit={(typed) => set(parseNumber(typed))} />
    case 'choice':
      return (
        <select {...attributes} class="cf-input" value={text} onChange={(event) => set(event.currentTarget.value)}>
          {field.default === undefined && <option value="">{t('unset')}</option>}
          {field.options.map((option) => (
            <option value={option.value}>{option.label?.[language] ?? option.value}</option>
          ))}
        </select>
      )
    case 'strings':
      return (
        <TextInput
          {...attributes}
          kind="multiline"
          placeholder={t('onePerLine')}
          value={Array.isArray(value) ? value.join('\n') : ''}
          onCommit={(typed) => set(linesOf(typed))}
        />
      )
    case 'string':
      if (field.role === 'secret') return <SecretInput field={field} path={path} attributes={attributes} />
      if (field.role === 'model') {
        return <ModelPicker {...attributes} name={field.label[language]} value={text} onChange={set} />
      }
      return <TextInput {...input} kind={field.role === 'textarea' ? 'multiline' : 'text'} onCommit={set} />
  }
}

function linesOf(text: string): string[] {
  return text
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
}

function SecretInput({ field, path, attributes }: ControlProps) {
  const t = useText()
  const name = field.label[useLanguage()]
  const settings = useSettings()
  // Only a secret that is not saved yet has a value here.
  const unsaved = String(settings.get(path) ?? '')
  const isSet = settings.view.secrets.includes(dotted(path))
  return (
    <div class="cf-inline">
      <TextInput
        {...attributes}
        kind="password"
        value={unsaved}
        placeholder={isSet ? t('secretSet') : t('unset')}
        onCommit={(typed) => (typed.trim() ? settings.set(path, typed.trim()) : settings.discard(path))}
      />
      {isSet && (
        <Button label={t('clearField', { name })} onClick={() => settings.set(path, undefined)}>
          {t('clear')}
        </Button>
      )}
    </div>
  )
}
