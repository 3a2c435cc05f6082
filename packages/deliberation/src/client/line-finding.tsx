import { Badge, FileLink, Markdown } from '@dsh-confer/ui'
import type { ComponentChildren } from 'preact'
import type { LineFinding } from '../wire.ts'
import { useChangeText } from './change-text.ts'

interface LineFindingProps {
  finding: LineFinding
  sessionId: string
  cwd: string
  rating: ComponentChildren
  /** What chooses it. */
  children?: ComponentChildren
}

export function LineFindingView({ finding, sessionId, cwd, rating, children }: LineFindingProps) {
  const t = useChangeText()
  const { path, line, severity, text, shownBy, foundIn, changedSince, sent, lowered, isGone } = finding
  const place = `${path}:${line}`
  return (
    <li class="dl-finding">
      <div class="dl-tags">
        {children}
        <Badge tone={severity === 'serious' ? 'error' : 'neutral'}>{t(severity)}</Badge>
        <code>
          {foundIn && !isGone ? (
            <FileLink sessionId={sessionId} path={`${cwd}/${path}`} line={line}>
              {place}
            </FileLink>
          ) : (
            path && place
          )}
        </code>
        {changedSince && <Badge tone="info">{t('changedSince')}</Badge>}
        {sent && <Badge>{t('sent')}</Badge>}
        {rating}
      </div>
      <Markdown text={text} />
      <Excerpt {...finding} />
      {!foundIn && <Badge tone="warning">{t(lowered ? 'lowered' : 'notFound')}</Badge>}
      {shownBy && (
        <div class="dl-shown-by">
          <span class="cf-hint">{t('shownBy')}</span>
          <Markdown text={shownBy} />
        </div>
      )}
    </li>
  )
}

/** A finding whose quote was not found has only that quote to show. */
function Excerpt({ excerpt, quote }: LineFinding) {
  if (!excerpt && !quote) return null
  if (!excerpt) {
    return (
      <figure class="dl-receipt" data-tone="warning">
        <blockquote>{quote}</blockquote>
      </figure>
    )
  }
  return (
    <pre class="dl-hunk">
      {excerpt.map(({ sign, number, text, quoted }) => (
        <span data-sign={sign} data-number={sign === '-' ? '' : number} data-quoted={quoted}>
          {`${sign} ${text}`}
        </span>
      ))}
    </pre>
  )
}

/** One line, for under an answer. */
export function LineFindingNote({ path, line, text, severity, changedSince }: LineFinding) {
  const t = useChangeText()
  const note = changedSince ? t('changedSinceNote') : severity === 'possible' && t('possibleNote')
  const place = `\`${path.replaceAll('`', "'")}:${line}\``
  return <Markdown text={[path && place, note, text].filter(Boolean).join(' ')} />
}
