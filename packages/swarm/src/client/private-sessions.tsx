import { Button, Notice, Setting, Spinner, useApi, useFetch, useLanguage, useSettings } from '@dsh-confer/ui'
import type { EditorProps } from '@dsh-confer/ui'
import { useEffect, useState } from 'preact/hooks'
import type { PrivacyView, PrivateReason } from '../wire.ts'
import { usePrivacyText } from './privacy-text.ts'
import { formatTime } from './session-list.tsx'

const ROWS_SHOWN = 50
const NAMES_SHOWN = 3

type Sessions = PrivacyView['sessions']
type Change = (path: string, body: object) => void

/** The list of words, then what each one matches, then every session's own switch. */
export function PrivateSessions(props: EditorProps) {
  const api = useApi()
  const { result, reload } = useFetch<PrivacyView>('private', { fresh: true })
  const [error, setError] = useState<string>()
  const { view } = useSettings()
  useEffect(reload, [view])

  async function change(path: string, body: object) {
    const saved = await api.post(path, body)
    setError(saved.ok ? undefined : saved.error)
    reload()
  }

  const problem = result?.ok === false ? result.error : error
  return (
    <div class="sw-private">
      <Setting {...props} />
      <div class="cf-stack">
        {!result && <Spinner />}
        {problem && <Notice tone="error">{problem}</Notice>}
        {result?.ok && <Words {...result.value} change={change} />}
        {result?.ok && <Switches {...result.value} change={change} />}
      </div>
    </div>
  )
}

function Words({ words, sessions, change }: PrivacyView & { change: Change }) {
  const t = usePrivacyText()
  return (
    <>
      {words.map(({ word, profile, removed }) => {
        const names = sessions
          .filter(({ reasons }) => reasons.some((reason) => reason.kind === 'word' && reason.word === word))
          .map(({ name }) => name)
        const shown = names.slice(0, NAMES_SHOWN).join(t('comma')) + (names.length > NAMES_SHOWN ? '…' : '')
        const values = { word, count: names.length, names: shown }
        return (
          <div key={word} class="sw-word cf-hint">
            <span>
              {t(removed ? 'removed' : names.length > 0 ? 'matches' : 'matchesNone', values)}
              {profile && t('ofProfile', { profile })}
            </span>
            {removed && <Button onClick={() => change('private/release', { word })}>{t('release')}</Button>}
          </div>
        )
      })}
    </>
  )
}

function Switches({ sessions, unread, change }: PrivacyView & { change: Change }) {
  const t = usePrivacyText()
  const language = useLanguage()
  const [filter, setFilter] = useState('')
  // The user's own switching moves no row from under the pointer.
  const [pinned, setPinned] = useState<Record<string, boolean>>({})
  const isFirst = ({ sessionId, reasons }: Sessions[number]) => Number(pinned[sessionId] ?? reasons.length > 0)
  const found = sessions
    .filter(({ name, cwd }) => `${name} ${cwd}`.toLowerCase().includes(filter.trim().toLowerCase()))
    .toSorted((a, b) => isFirst(b) - isFirst(a))
  const more = Math.max(0, found.length - ROWS_SHOWN) + unread
  const why = (reason: PrivateReason) => (reason.kind === 'word' ? t('word', reason) : t(reason.kind))

  if (sessions.length + unread === 0) return null
  return (
    <>
      <input
        class="cf-input"
        type="search"
        aria-label={t('find')}
        placeholder={t('find')}
        onInput={(event) => setFilter(event.currentTarget.value)}
      />
      <div class="sw-switches" role="group" aria-label={t('switches')}>
        {found.slice(0, ROWS_SHOWN).map(({ sessionId, name, cwd, updatedAt, archived, reasons }) => (
          <label key={sessionId}>
            <span class="cf-grow">
              <span class="sw-name">{name}</span>
              <span class="cf-hint">
                {[
                  reasons[0] && why(reasons[0]),
                  archived && t('archived'),
                  cwd?.split(/[\\/]/).findLast(Boolean),
                  formatTime(updatedAt, language),
                ]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
            </span>
            <input
              type="checkbox"
              role="switch"
              class="cf-switch"
              aria-label={t('switchOf', { name })}
              checked={reasons.length > 0}
              onClick={(event) => {
                // It shows what is saved, never what was only asked for.
                event.preventDefault()
                setPinned({ [sessionId]: reasons.length > 0, ...pinned })
                change('private', { sessionId, private: reasons.length === 0 })
              }}
            />
          </label>
        ))}
        {found.length === 0 && <div class="cf-hint">{t('noneFound')}</div>}
        {more > 0 && <div class="cf-hint">{t('more', { count: more })}</div>}
      </div>
    </>
  )
}
