import { Badge, Button, useApi, useUnsavedNotice } from '@dsh-confer/ui'
import { useLayoutEffect, useRef, useState } from 'preact/hooks'
import type { Role } from '../wire.ts'
import { useSettingsText } from './settings-text.ts'

interface RoleRowProps {
  role: Role
  /** Missing when the session cannot be asked. */
  title?: string
  saved?: boolean
  onSaved(): void
  onRemove(sessionId: string): void
}

export function RoleRow({ role, title, saved, onSaved, onRemove }: RoleRowProps) {
  const t = useSettingsText()
  const api = useApi()
  const notify = useUnsavedNotice()
  const [typed, setTyped] = useState<Role>()
  // Read after the row has gone.
  const unsaved = useRef<Role | undefined>(undefined)
  const [error, setError] = useState<string>()
  const { name, duty } = typed ?? role
  const session = title ?? t('gone')
  const changed = !saved || name.trim() !== role.name || duty.trim() !== role.duty
  const canSave = changed && name.trim() !== ''

  function type(change: Partial<Role>) {
    unsaved.current = { sessionId: role.sessionId, name, duty, ...change }
    setTyped(unsaved.current)
  }

  async function post(card: Role): Promise<string | undefined> {
    const result = await api.post('roles', card)
    if (!result.ok) return result.status === 409 ? t('nameTaken') : result.error
  }

  async function save() {
    const why = await post(typed ?? role)
    setError(why)
    if (why) return
    if (unsaved.current === typed) unsaved.current = undefined
    onSaved()
  }

  function remove() {
    unsaved.current = undefined
    onRemove(role.sessionId)
  }

  /** A proposal that was left as it came is not saved. */
  async function saveOnClose() {
    const why = unsaved.current && (await post(unsaved.current))
    if (why) notify([{ name: session, why }])
  }
  useLayoutEffect(() => () => void saveOnClose(), [])

  // Enter also confirms a candidate in a Chinese input method.
  const saveOnEnter = (event: KeyboardEvent) => event.key === 'Enter' && !event.isComposing && canSave && save()

  return (
    <div
      class="sw-role cf-item cf-stack"
      role="group"
      aria-label={session}
      onKeyDown={(event) => isField(event) && saveOnEnter(event)}
    >
      <div class="cf-inline">
        <span class="cf-grow">{session}</span>
        {changed && <Badge tone="warning">{t('unsaved')}</Badge>}
        {changed && (
          <Button variant="primary" disabled={!canSave} onClick={save}>
            {t('save')}
          </Button>
        )}
        <Button variant="ghost" icon="close" label={t('remove', { session })} onClick={remove} />
      </div>
      <div class="cf-inline">
        <input
          class="cf-input"
          value={name}
          maxLength={40}
          placeholder={t('name')}
          aria-label={t('nameOf', { session })}
          onInput={(event) => type({ name: event.currentTarget.value })}
        />
        <input
          class="cf-input"
          value={duty}
          maxLength={200}
          placeholder={t('duty')}
          aria-label={t('dutyOf', { session })}
          onInput={(event) => type({ duty: event.currentTarget.value })}
        />
      </div>
      {error && (
        <div class="cf-error" role="alert">
          {error}
        </div>
      )}
    </div>
  )
}

const isField = (event: Event) => event.target instanceof HTMLInputElement
