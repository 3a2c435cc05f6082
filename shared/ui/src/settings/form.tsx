import type { Field } from '@dsh-confer/core/wire'
import { useContext } from 'preact/hooks'
import { useLanguage } from '../environment.ts'
import { isRecord } from '../record.ts'
import { EditorsContext, useSettings, type EditorProps } from './context.tsx'
import { Control } from './control.tsx'
import { List, type ListProps } from './list.tsx'
import { ModelPicker } from './model-picker.tsx'
import { SettingRow } from './row.tsx'
import { dotted, isSecret, problemWith, type Path } from './values.ts'

type GroupField = Extract<Field, { kind: 'group' }>

const ROUTE_KEYS = ['provider', 'model']

/** Draws the fields of the object at `path`, each with the plugin's editor if it has one. */
export function Fields({ fields, path = [] }: { fields: Field[]; path?: Path }) {
  return (
    <>
      {fields.map((field) => (
        <Edited key={field.key} field={field} path={[...path, field.key]} />
      ))}
    </>
  )
}

function Edited({ field, path }: EditorProps) {
  const pattern = dotted(path.map((step) => (typeof step === 'number' ? '*' : step)))
  const Editor = useContext(EditorsContext)[pattern] ?? Setting
  return <Editor field={field} path={path} />
}

/** The standard editor of a field. A plugin's own editor may draw it too. */
export function Setting({ field, path, badge }: EditorProps & Pick<ListProps, 'badge'>) {
  if (field.kind === 'list') {
    if (typeof path.at(-1) === 'number') return <Fields fields={field.fields} path={path} />
    return (
      <List field={field} path={path} badge={badge} drawItem={(itemPath) => <Edited field={field} path={itemPath} />} />
    )
  }
  if (field.kind === 'group') {
    return field.role === 'route' ? <Route field={field} path={path} /> : <Group field={field} path={path} />
  }
  // A list is written whole, and no secret may be part of it. The plugin brings an editor and a route of its own.
  if (isSecret(field) && path.some((step) => typeof step === 'number')) return null
  const wide = field.kind === 'strings' || (field.kind === 'string' && field.role === 'textarea')
  return (
    <SettingRow field={field} path={path} wide={wide}>
      {(attributes) => <Control field={field} path={path} attributes={attributes} />}
    </SettingRow>
  )
}

function Group({ field, path }: EditorProps<GroupField>) {
  const language = useLanguage()
  return (
    <div class="cf-group" role="group" aria-label={field.label[language]} data-setting={dotted(path)}>
      <h3>{field.label[language]}</h3>
      <div class="cf-hint">{field.help?.[language]}</div>
      <Fields fields={field.fields} path={path} />
    </div>
  )
}

/** Provider and model are picked and saved together: half of a route is never in force. */
function Route({ field, path }: EditorProps<GroupField>) {
  const name = field.label[useLanguage()]
  const settings = useSettings()
  const value = settings.get(path)
  const { provider, model, ...rest } = isRecord(value) ? value : {}
  const ownFields = field.fields.filter((child) => ROUTE_KEYS.includes(child.key))
  const missing = isRecord(value) && ownFields.some((child) => problemWith(child, value[child.key]))

  function pick(route: string) {
    const [pickedProvider, ...modelParts] = route.split('/')
    if (route) void settings.set(path, { ...rest, provider: pickedProvider, model: modelParts.join('/') })
    else void settings.unset(path)
  }

  return (
    <>
      <SettingRow field={field} path={path} missing={missing}>
        {(attributes) => (
          <ModelPicker
            {...attributes}
            name={name}
            value={[provider, model].filter(Boolean).join('/')}
            onChange={pick}
          />
        )}
      </SettingRow>
      <Fields fields={field.fields.filter((child) => !ownFields.includes(child))} path={path} />
    </>
  )
}
