import { Section, Setting, settingsPage, useSettings, type EditorProps } from '@dsh-confer/ui'
import { useText } from './text.ts'

const FIRST = ['autoReview']
const ADVANCED = ['maxDepth', 'freshProvider', 'forkProvider', 'midForkProvider', 'debug']

function Settings({ keys }: { keys: string[] }) {
  const { view } = useSettings()
  const fields = view.fields.filter(({ key }) => keys.includes(key))
  return (
    <>
      {fields.map((field) => (
        <Setting key={field.key} field={field} path={[field.key]} />
      ))}
    </>
  )
}

/** Automatic review is what most people come for. The heading is for the form that follows. */
function Before() {
  const t = useText()
  return (
    <>
      <Settings keys={FIRST} />
      <Section title={t('branches')}>{null}</Section>
    </>
  )
}

function After() {
  const t = useText()
  return (
    <Section title={t('advanced')}>
      <Settings keys={ADVANCED} />
    </Section>
  )
}

/** A menu of the names in one of the lists. */
function nameFrom(list: string) {
  return function NameMenu({ field, path }: EditorProps) {
    const settings = useSettings()
    const listed = (settings.get([list]) ?? []) as { name?: string }[]
    const names = new Set([...listed.flatMap(({ name }) => name ?? []), String(settings.get(path) ?? field.default)])
    const options = [...names].map((value) => ({ value }))
    return <Setting field={{ ...field, kind: 'choice', options }} path={path} />
  }
}

/** Picks provider and model together, from the host's list. */
function RouteEditor({ field, path }: EditorProps) {
  if (field.kind !== 'list') return null
  const own = field.fields.filter(({ key }) => key === 'name' || key === 'description')
  const model = {
    key: 'model',
    label: { en: 'Model', zh: '模型' },
    help: { en: "Unset: the session's own.", zh: '留空则沿用会话的模型。' },
    fields: field.fields.filter((child) => !own.includes(child)),
  }
  return (
    <>
      <Setting field={{ ...field, fields: own }} path={path} />
      <Setting field={{ ...model, kind: 'group', role: 'route' }} path={path} />
    </>
  )
}

export const deliberationSettings = settingsPage({
  title: { en: 'Deliberation', zh: '审议' },
  place: 2,
  intro: {
    en: 'Child agents audit the work or look for another way. They cannot write, and your agent decides what to use.',
    zh: '由子智能体审计已有工作或另寻思路。它们不能写入，是否采纳由你的智能体决定。',
  },
  Before,
  After,
  editors: {
    ...Object.fromEntries([...FIRST, ...ADVANCED].map((key) => [key, () => null])),
    'routes.*': RouteEditor,
    'autoReview.route': nameFrom('routes'),
    'autoReview.capability': nameFrom('capabilityProfiles'),
  },
})
