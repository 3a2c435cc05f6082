import { Badge, Button, Loaded, Section, TextInput, useApi, useLanguage } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { CardView, HistoryView, PastConsultation } from '../../wire.ts'
import { useFacts } from '../card/facts.ts'
import { asMarkdown } from '../card/markdown-copy.ts'
import { PostButton } from '../card/post-button.tsx'
import { useText } from './text.ts'

const PAGE = 10

export function History() {
  const t = useText()
  const [search, setSearch] = useState('')
  const [limit, setLimit] = useState(PAGE)
  return (
    <Section title={t('history')} help={t('historyHelp')}>
      <div class="ag-below">
        <TextInput aria-label={t('search')} placeholder={t('search')} value={search} onCommit={setSearch} />
      </div>
      <Loaded<HistoryView> path={`consultations?${new URLSearchParams({ search, limit: String(limit) })}`}>
        {({ consultations, more }, reload) => (
          <>
            {consultations.map((past) => (
              <Past key={past.id} {...past} onDeleted={reload} />
            ))}
            <div class="ag-below cf-hint" aria-live="polite">
              {consultations.length === 0 && t(search ? 'noMatch' : 'noSamples')}
              {more && <Button onClick={() => setLimit(limit + PAGE)}>{t('showMore')}</Button>}
            </div>
          </>
        )}
      </Loaded>
    </Section>
  )
}

function Past({ id, at, about, onDeleted }: PastConsultation & { onDeleted(): void }) {
  const t = useText()
  const api = useApi()
  const facts = useFacts()
  const [deleting, setDeleting] = useState(false)
  const [error, setError] = useState<string>()
  const title = about?.question ?? t('private')
  const details = [
    new Date(at).toLocaleString(useLanguage(), { dateStyle: 'medium', timeStyle: 'short' }),
    about?.workspace?.split(/[/\\]/).at(-1),
    about?.advisors.join(', '),
    about?.followUps && t('followUps', { count: about.followUps }),
  ]

  async function download() {
    const reply = await api.get<{ views: Required<CardView>[] }>(`consultation?sessionId=${id}`)
    setError(reply.ok ? undefined : reply.error)
    if (!reply.ok) return
    const text = reply.value.views.map(({ run, messages }) => asMarkdown(run, messages, facts)).join('\n\n---\n\n')
    const link = document.createElement('a')
    link.href = URL.createObjectURL(new Blob([text, '\n'], { type: 'text/markdown' }))
    link.download = `advisors-${new Date(at).toISOString().slice(0, 10)}-${id.slice(0, 8)}.md`
    link.click()
    URL.revokeObjectURL(link.href)
  }

  return (
    <div class="ag-past cf-inline" role="group" aria-label={title}>
      <div class="cf-grow">
        {title} {about && about.state !== 'done' && <Badge>{facts.t(`${about.state}Line`)}</Badge>}
        <div class="cf-hint">{details.filter(Boolean).join(' · ')}</div>
        {error && <div class="cf-error">{error}</div>}
      </div>
      {about && !deleting && <Button onClick={download}>{t('export')}</Button>}
      {deleting && (
        <PostButton route="delete" body={{ sessionId: id }} onChange={onDeleted}>
          {t('deleteNow')}
        </PostButton>
      )}
      <Button onClick={() => setDeleting(!deleting)}>{t(deleting ? 'keep' : 'delete')}</Button>
    </div>
  )
}
