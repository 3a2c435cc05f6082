import type { SettingsView } from '@dsh-confer/core/wire'
import { createContext, render } from 'preact'
import { useContext, useLayoutEffect, useRef } from 'preact/hooks'
import { useLanguage } from '../environment.ts'
import { Button, Notice } from '../primitives.tsx'
import { holdsAnEdit, isSame, type Draft } from './drafts.ts'
import { useText } from './page-text.ts'
import type { Settings } from './store.ts'
import { fieldAt, valueAt } from './values.ts'

/** Outlives a settings page, and holds what each of its forms had not saved when it closed. */
export interface Unsaved {
  title(): string
  /** The notices that report it, outside the page. */
  element: HTMLElement
  forms: Map<string, Pick<Settings, 'view' | 'drafts'>>
}

export const UnsavedContext = createContext<Unsaved | undefined>(undefined)

/** The drafts that a form left, but for those whose saved value has been changed elsewhere since. */
export function draftsLeft(unsaved: Unsaved | undefined, form: string, { config }: SettingsView): Draft[] {
  const left = unsaved?.forms.get(form)
  return left?.drafts.filter(({ path }) => isSame(valueAt(left.view.config, path), valueAt(config, path))) ?? []
}

/** Reports edits that were not saved, outside the page, so it still works once that has closed. */
export function useUnsavedNotice(): (edits: { name: string; why?: string }[], options?: { kept: boolean }) => void {
  const unsaved = useContext(UnsavedContext)
  const latest = useText()
  const words = useRef(latest)
  words.current = latest

  return (edits, options) => {
    if (!unsaved || edits.length === 0) return
    const t = words.current
    const notice = unsaved.element.appendChild(document.createElement('div'))
    render(
      <Notice tone="error">
        <b>{t('closedUnsaved', { title: unsaved.title() })}</b>
        {edits.map(({ name, why = t('invalid') }) => (
          <div>{t('unsavedField', { name, why })}</div>
        ))}
        <div class="cf-inline">
          <span class="cf-hint cf-grow">{options?.kept && t('editKept')}</span>
          <Button onClick={() => notice.remove()}>{t('dismiss')}</Button>
        </div>
      </Notice>,
      notice,
    )
  }
}

/** When a form closes, waits for its last saves, and reports and keeps the edits that did not get through. */
export function useReportOnClose(form: string, snapshot: () => Settings): void {
  const unsaved = useContext(UnsavedContext)
  const notify = useUnsavedNotice()
  const language = useRef(useLanguage())
  language.current = useLanguage()

  async function report({ forms }: Unsaved) {
    // The inputs close after the form, and commit their text as they do.
    await Promise.resolve()
    await snapshot().reload()
    const { view, drafts: all } = snapshot()
    const drafts = all.filter((draft) => holdsAnEdit(view, draft))
    forms.set(form, { view, drafts })
    const nameOf = ({ path }: Draft) => fieldAt(view.fields, path)?.label[language.current] ?? ''
    notify(
      drafts.map((draft) => ({ name: nameOf(draft), why: draft.error })),
      { kept: true },
    )
  }

  useLayoutEffect(() => {
    unsaved?.element.replaceChildren()
    return () => void (unsaved && report(unsaved))
  }, [])
}
