import type { HostModel, Localized, PageText, SettingsView } from '@dsh-confer/core/wire'
import type { ComponentType } from 'preact'
import { useApi, useLanguage } from '../environment.ts'
import { PAGE_ORDER } from '../history/mount.tsx'
import { useFetch } from '../hooks.ts'
import { languageOf } from '../host/context.ts'
import { mountIn, type Mount } from '../mounts.tsx'
import { Notice } from '../primitives.tsx'
import { EditorsContext, ModelsContext, SettingsProvider, useSettings, type Editors } from './context.tsx'
import { Fields } from './form.tsx'
import { PageTextContext } from './page-text.ts'
import { Loaded } from './section.tsx'
import { Status } from './status.tsx'
import { pluginSettings } from './store.ts'
import { UnsavedContext, type Unsaved } from './unsaved.tsx'
import { Usage } from './usage.tsx'

interface PageOptions {
  /** The heading, and the entry in the settings menu. */
  title: Localized
  /** Its place among Confer's pages, from 1. The host would otherwise order them as they happen to load. */
  place: number
  intro?: Localized
  editors?: Editors
  /** Drawn above the form. */
  Before?: ComponentType
  /** Drawn between the form and Usage. */
  After?: ComponentType
}

/** A page in the host's settings: the form from the plugin's schema, then Usage and Status. */
export function settingsPage(options: PageOptions): Mount {
  return (ctx, client) => {
    const title = () => options.title[languageOf(ctx)]
    const element = document.createElement('div')
    element.className = 'cf-unsaved'
    element.dataset.confer = client.id
    ctx.effect(() => {
      document.body.append(element)
      return () => element.remove()
    })
    const props = { ...options, unsaved: { title, element, forms: new Map() } }
    mountIn(
      { name: 'settings.section', label: title, order: PAGE_ORDER + options.place },
      { View: Page, useProps: () => props },
    )(ctx, client)
  }
}

function Page({ title, intro, unsaved, ...parts }: PageOptions & { unsaved: Unsaved }) {
  const language = useLanguage()
  return (
    <div class="cf-page">
      <h2>{title[language]}</h2>
      {intro && <p class="cf-intro">{intro[language]}</p>}
      <Loaded<PageText> path="page-text">
        {(text) => (
          <PageTextContext.Provider value={text}>
            <UnsavedContext.Provider value={unsaved}>
              <PluginSettings {...parts} />
              <Usage />
              <Status />
            </UnsavedContext.Provider>
          </PageTextContext.Provider>
        )}
      </Loaded>
    </div>
  )
}

function PluginSettings({ editors = {}, Before, After }: Omit<PageOptions, 'title' | 'place'>) {
  const source = pluginSettings(useApi())
  const models = useFetch<{ models: HostModel[] }>('host-models').result
  return (
    <ModelsContext.Provider value={models}>
      <EditorsContext.Provider value={editors}>
        <Loaded<SettingsView> path="settings">
          {(first) => (
            <SettingsProvider form="settings" source={source} first={first}>
              <Notices />
              {Before && <Before />}
              <Form />
              {After && <After />}
            </SettingsProvider>
          )}
        </Loaded>
      </EditorsContext.Provider>
    </ModelsContext.Provider>
  )
}

function Notices() {
  const language = useLanguage()
  const { warnings, warningsZh = warnings, whyReadOnly } = useSettings().view
  return (
    <>
      {whyReadOnly && <Notice>{whyReadOnly[language]}</Notice>}
      {(language === 'zh' ? warningsZh : warnings).map((warning) => (
        <Notice tone="warning">{warning}</Notice>
      ))}
    </>
  )
}

function Form() {
  const { fields } = useSettings().view
  // A plain field that came after a group would look like a part of it.
  const ordered = fields.toSorted((a, b) => Number(hasHeading(a)) - Number(hasHeading(b)))
  return <Fields fields={ordered} />
}

function hasHeading(field: SettingsView['fields'][number]): boolean {
  return field.kind === 'group' && field.role !== 'route'
}
