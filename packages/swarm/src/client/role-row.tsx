import { Badge, Button, useApi } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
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
  const [name, setName] = useState(role.name)
  const [duty, setDuty] = useState(role.duty)
  const [error, setError] = useState<string>()
  const session = title ?? t('gone')
  const changed = !saved || name.trim() !== role.name || duty.trim() !== role.duty
  const canSave = changed && name.trim() !== ''

  async function save() {
    const result = await api.post('roles', { sessionId: role.sessionId, name, duty })
    if (!result.ok) return setError(result.status === 409 ? t('nameTaken') : result.error)
    setError(undefined)
    onSaved()
  }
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
        <Button
          variant="ghost"
          icon="close"
          label={t('remove', { session })}
          onClick={() => onRemove(role.sessionId)}
        />
      </div>
      <div class="cf-inline">
        <input
          class="cf-input"
          value={name}
          maxLength={40}
          placeholder={t('name')}
          aria-label={t('nameOf', { session })}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <input
          class="cf-input"
          value={duty}
          maxLength={200}
          placeholder={t('duty')}
          aria-label={t('dutyOf', { session })}
          onInput={(event) => setDuty(event.currentTarget.value)}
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
