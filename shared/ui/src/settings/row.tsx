import type { ComponentChildren } from 'preact'
import { useState } from 'preact/hooks'
import { useClient, useLanguage } from '../environment.ts'
import { useSettings, type EditorProps } from './context.tsx'
import { useText } from './page-text.ts'
import type { ControlAttributes } from './text-input.tsx'
import { dotted, isSecret, problemWith } from './values.ts'

interface RowProps extends EditorProps {
  /** Puts the control under the label, at full width. */
  wide?: boolean
  /** Marks the row as required and empty, where the field alone cannot tell. */
  missing?: boolean
  children(attributes: ControlAttributes): ComponentChildren
}

/** A field's label, help, reset button and error, around a control. */
export function SettingRow({ field, path, wide, missing, children }: RowProps) {
  const t = useText()
  const language = useLanguage()
  const settings = useSettings()
  const id = `confer-${useClient().id}-${dotted(path)}`
  const problem = missing ? { kind: 'required' as const } : problemWith(field, settings.get(path))
  const refusal = settings.errorAt(path)

  let error = refusal && t('notSaved', { error: refusal })
  if (settings.draftAt(path)?.status === 'inherited') error = t('inherited')
  if (problem) error = 'limit' in problem ? t(problem.kind, problem) : t(problem.kind)

  return (
    <div class="cf-row" data-wide={wide || undefined} data-setting={dotted(path)}>
      <div>
        <div class="cf-inline">
          <label for={id}>{field.label[language]}</label>
          <Reset field={field} path={path} />
        </div>
        <div class="cf-hint" id={`${id}-help`}>
          {field.help?.[language]}
        </div>
      </div>
      <fieldset class="cf-row-control" role="none" disabled={!settings.view.writable}>
        {children({ id, 'aria-describedby': `${id}-help ${id}-error`, 'aria-invalid': Boolean(error) })}
      </fieldset>
      {error && (
        <div class="cf-error" id={`${id}-error`} role="alert">
          {error}
        </div>
      )}
    </div>
  )
}

/** Drops an unsaved change if there is one, and otherwise takes the field out of the saved settings. */
export function Reset({ field, path }: EditorProps) {
  const t = useText()
  const name = field.label[useLanguage()]
  const settings = useSettings()
  const draft = settings.draftAt(path)
  const [asking, setAsking] = useState(false)

  if (draft?.status === 'invalid' || draft?.status === 'refused') {
    return (
      <button type="button" class="cf-reset" onClick={() => settings.discard(path)}>
        {t('discard')}
      </button>
    )
  }
  const key = dotted(path)
  const overridden = settings.view.overridden.some((saved) => saved === key || saved.startsWith(`${key}.`))
  if (!overridden || isSecret(field)) return null

  // A list may hold long prompts and saved keys, so it takes a second press, and a double click is not one.
  function reset({ detail }: MouseEvent) {
    if (detail > 1) return
    const mustAsk = field.kind === 'list' && !asking
    setAsking(mustAsk)
    if (!mustAsk) void settings.set(path, undefined)
  }

  return (
    <button
      type="button"
      class="cf-reset"
      aria-label={asking ? undefined : t('resetField', { name })}
      onClick={reset}
      onBlur={() => setAsking(false)}
    >
      {t(asking ? 'confirmReset' : 'reset')}
    </button>
  )
}
