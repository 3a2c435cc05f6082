import { Badge, Setting, useSettings, type EditorProps } from '@dsh-confer/ui'
import { Starter } from '../card/starter.tsx'
import type { Draft } from './probes.tsx'
import { useText } from './text.ts'

/** The list, with who takes part when the caller names nobody. */
export function AdvisorsEditor({ field, path }: EditorProps) {
  const t = useText()
  const { view, get, reload } = useSettings()
  const limit = Number(get(['discussion', 'maxAdvisorsPerCall']))
  const saved = view.config.advisors as Draft[]
  const ready = saved.filter(({ model }) => model?.trim()).map(({ id }) => id)

  function badge({ id }: Draft) {
    if (!saved.some((advisor) => advisor.id === id)) return null
    const place = ready.indexOf(id)
    if (place >= 0 && place < limit) return <Badge tone="success">{t('seated')}</Badge>
    return <Badge tone="warning">{place < 0 ? t('noModel') : t('overLimit', { limit })}</Badge>
  }

  return (
    <>
      {(get(path) as Draft[] | undefined)?.length === 0 && view.writable && <Starter onCreated={reload} />}
      <Setting field={field} path={path} badge={badge} />
    </>
  )
}
