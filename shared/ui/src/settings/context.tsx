import type { Field, HostModel, SettingsView } from '@dsh-confer/core/wire'
import { createContext, type ComponentChildren, type ComponentType } from 'preact'
import { useContext, useState } from 'preact/hooks'
import type { ApiResult } from '../api.ts'
import { useRedraw } from '../hooks.ts'
import { createSettingsStore, type Settings, type SettingsSource } from './store.ts'
import { draftsLeft, UnsavedContext, useReportOnClose } from './unsaved.tsx'
import type { Path } from './values.ts'

export interface EditorProps<F extends Field = Field> {
  field: F
  path: Path
}

/** By dotted path, with `*` for a list index. */
export type Editors = Record<string, ComponentType<EditorProps>>

export const EditorsContext = createContext<Editors>({})
export const ModelsContext = createContext<ApiResult<{ models: HostModel[] }> | undefined>(undefined)
const SettingsContext = createContext<Settings | undefined>(undefined)

interface ProviderProps {
  /** Names the form within its page. */
  form: string
  source: SettingsSource
  first: SettingsView
  children: ComponentChildren
}

export function SettingsProvider({ form, source, first, children }: ProviderProps) {
  const redraw = useRedraw()
  const unsaved = useContext(UnsavedContext)
  const [snapshot] = useState(() =>
    createSettingsStore(source, { view: first, drafts: draftsLeft(unsaved, form, first) }, redraw),
  )
  useReportOnClose(form, snapshot)
  return <SettingsContext.Provider value={snapshot()}>{children}</SettingsContext.Provider>
}

export function useSettings(): Settings {
  const settings = useContext(SettingsContext)
  if (!settings) throw new Error('useSettings works only inside a settings page.')
  return settings
}

/** Empty until they have loaded. */
export function useHostModels(): HostModel[] {
  const result = useContext(ModelsContext)
  return result?.ok ? result.value.models : []
}
