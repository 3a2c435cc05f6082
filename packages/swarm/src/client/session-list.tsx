import { Badge, SessionLink, useLanguage } from '@dsh-confer/ui'
import type { Candidate } from '../wire.ts'
import { useText } from './text.ts'

export function formatTime(time: number, language: string): string {
  return new Date(time).toLocaleString(language, { dateStyle: 'medium', timeStyle: 'short' })
}

export function SessionList({ sessions }: { sessions: Candidate[] }) {
  return (
    <ul class="sw-list">
      {sessions.map((session) => (
        <SessionItem key={session.sessionId} {...session} />
      ))}
    </ul>
  )
}

function SessionItem(session: Candidate) {
  const { sessionId, name, cwd, duty, running, updatedAt, why, excerpt, excerptFrom, pickedByJev } = session
  const t = useText()
  const language = useLanguage()
  return (
    <li>
      <div class="sw-head">
        <SessionLink sessionId={sessionId}>
          <span class="sw-name">{name}</span>
        </SessionLink>
        {pickedByJev && <Badge tone="info">{t('pickedByJev')}</Badge>}
        <span class="sw-path cf-hint" title={cwd}>
          {cwd?.split(/[\\/]/).findLast(Boolean)}
        </span>
        <span class="sw-end">
          {running ? (
            <Badge tone="info">{t('running')}</Badge>
          ) : (
            <span class="cf-figure">{formatTime(updatedAt, language)}</span>
          )}
        </span>
      </div>
      <div class="cf-hint">{duty}</div>
      {why && (
        <div class="cf-hint">
          {why.kind === 'content' ? t('content', { terms: why.terms.join(', ') }) : t(why.kind)}
        </div>
      )}
      {excerpt && (
        <blockquote class="sw-excerpt">
          {excerptFrom && <span class="sw-origin">{t(`from-${excerptFrom}`)} </span>}
          {excerpt}
        </blockquote>
      )}
    </li>
  )
}
