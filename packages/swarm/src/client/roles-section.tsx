import { Button, Notice, Section, Spinner, useApi, useFetch } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { Role, RolesView } from '../wire.ts'
import { RoleRow } from './role-row.tsx'
import { useSettingsText } from './settings-text.ts'

export function RolesSection() {
  const t = useSettingsText()
  const { result, reload } = useFetch<RolesView>('roles')
  return (
    <Section title={t('roles')} help={t('rolesHelp')}>
      {!result && <Spinner />}
      {result?.ok === false && <Notice tone="error">{result.error}</Notice>}
      {result?.ok && <Roles {...result.value} reload={reload} />}
    </Section>
  )
}

function Roles({ roles, sessions, importProblems, reload }: RolesView & { reload(): void }) {
  const t = useSettingsText()
  const api = useApi()
  const [drafts, setDrafts] = useState<Role[]>([])
  const [drafting, setDrafting] = useState(false)
  const [error, setError] = useState<string>()

  const titleOf = (id: string) => sessions.find(({ sessionId }) => sessionId === id)?.name
  const unsaved = drafts.filter(({ sessionId }) => titleOf(sessionId) !== undefined)
  const free = sessions.filter((session) => !drafts.some(({ sessionId }) => sessionId === session.sessionId))
  const discard = (id: string) => setDrafts((current) => current.filter(({ sessionId }) => sessionId !== id))
  const add = (added: Role[]) =>
    setDrafts((current) => [...current, ...added.filter((a) => !current.some((b) => a.sessionId === b.sessionId))])

  async function draft() {
    setDrafting(true)
    const result = await api.post<{ proposals: Role[] }>('roles/draft', {})
    setDrafting(false)
    setError(result.ok ? undefined : result.error)
    if (result.ok) add(result.value.proposals)
  }

  async function remove(sessionId: string) {
    const result = await api.post('roles/remove', { sessionId })
    setError(result.ok ? undefined : result.error)
    discard(sessionId)
    reload()
  }

  return (
    <div class="sw-section cf-stack">
      {importProblems.length > 0 && <Notice tone="warning">{importProblems.join(' ')}</Notice>}
      {roles.map((role) => (
        <RoleRow key={role.sessionId} role={role} title={role.title} saved onSaved={reload} onRemove={remove} />
      ))}
      {unsaved.map((role) => (
        <RoleRow key={role.sessionId} role={role} title={titleOf(role.sessionId)} onSaved={reload} onRemove={discard} />
      ))}
      <div class="cf-inline">
        <select
          class="cf-input"
          aria-label={t('add')}
          value=""
          disabled={free.length === 0}
          onChange={(event) => add([{ sessionId: event.currentTarget.value, name: '', duty: '' }])}
        >
          <option value="" disabled>
            {t('add')}
          </option>
          {free.map(({ sessionId, name }) => (
            <option key={sessionId} value={sessionId}>
              {name}
            </option>
          ))}
        </select>
        <Button onClick={draft} disabled={drafting || free.length === 0}>
          {drafting && <Spinner />}
          {t('draft')}
        </Button>
      </div>
      <div class="cf-hint">{t('draftHelp')}</div>
      {error && <Notice tone="error">{error}</Notice>}
    </div>
  )
}
