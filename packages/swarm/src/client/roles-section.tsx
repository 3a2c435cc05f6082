import { Button, Notice, Section, Spinner, useApi, useFetch, useLanguage } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { Role, RolesView, SessionView } from '../wire.ts'
import { RoleRow } from './role-row.tsx'
import { formatTime } from './session-list.tsx'
import { useSettingsText } from './settings-text.ts'

export function RolesSection() {
  const t = useSettingsText()
  const { result, reload } = useFetch<RolesView>('roles', { fresh: true })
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

  const labels = labelsOf(sessions, useLanguage())
  const titleOf = (id: string) => labels.get(id)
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
          {free.map(({ sessionId }) => (
            <option key={sessionId} value={sessionId}>
              {titleOf(sessionId)}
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

/** Sessions that share a title are told apart by their folder, their last message and the end of their id. */
function labelsOf(sessions: SessionView[], language: string): Map<string, string> {
  const labelOf = ({ sessionId, name, cwd, updatedAt }: SessionView) =>
    sessions.some((other) => other.name === name && other.sessionId !== sessionId)
      ? [name, cwd?.split(/[\\/]/).findLast(Boolean), formatTime(updatedAt, language), sessionId.slice(-4)]
          .filter(Boolean)
          .join(' · ')
      : name
  return new Map(sessions.map((session) => [session.sessionId, labelOf(session)]))
}
