import type { Field, SettingsView } from '@dsh-confer/core/wire'
import { holds, isHeld, itemsToSend, withHeldItems } from './held-items.ts'
import { fieldAt, isEmpty, valueAt, type Path } from './values.ts'

/** A change that the server does not have yet. It is shown in place of the saved value. */
export interface Draft {
  path: string[]
  value: unknown
  /** The field that the user changed, which is deeper than `path` inside a list. */
  origin: Path
  /** `inherited` is a value that could not be unset, because a patch file sets it. */
  status: 'saving' | 'invalid' | 'refused' | 'inherited'
  error?: string
}

export const isSame = (a: unknown, b: unknown): boolean => JSON.stringify(a) === JSON.stringify(b)

function listOf({ fields }: SettingsView, { path, value }: Draft): [Field, object[]] | undefined {
  const field = fieldAt(fields, path)
  return field?.kind === 'list' && Array.isArray(value) ? [field, value] : undefined
}

export function valueToSend(view: SettingsView, draft: Draft): unknown {
  const list = listOf(view, draft)
  return list ? itemsToSend(...list) : draft.value
}

/** What is left of a draft once `view` has all of it that could be sent: a list's held items, or nothing. */
export function remainderOf(view: SettingsView, draft: Draft): Draft | undefined {
  const [field, items = []] = listOf(view, draft) ?? []
  if (!field || !items.some((item) => isHeld(field, item))) return undefined
  const { path } = draft
  const error = items.map((item) => holds.get(item)).find(Boolean)
  const value = withHeldItems(field, items, (valueAt(view.config, path) ?? []) as object[])
  return { path, value, origin: path, status: error ? 'refused' : 'invalid', error }
}

/** Whether dropping a draft would lose anything. A row that was added and left blank holds nothing. */
export function holdsAnEdit(view: SettingsView, draft: Draft): boolean {
  const [field, items = []] = listOf(view, draft) ?? []
  if (field && draft.status === 'invalid') return items.some((item) => isHeld(field, item) && !isEmpty(item))
  return draft.status !== 'inherited'
}
