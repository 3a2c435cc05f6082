import { Button, Dialog, DockBar, Elapsed, Loaded, Markdown, Spinner } from '@dsh-confer/ui'
import { useApi, useLanguage, useLive, useWatch, type SessionProps } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { SessionView, UndeliveredView } from '../wire.ts'
import { useText } from './text.ts'

const WATCH_MS = 500

export function Dock({ sessionId, sessionRunning }: SessionProps) {
  const t = useText()
  const api = useApi()
  const query = new URLSearchParams({ sessionId })
  const live = useLive<SessionView>(`live?${query}`)
  useWatch(live, sessionRunning, live.value?.mayHold ? WATCH_MS : undefined)
  const [reading, setReading] = useState(false)
  const [error, setError] = useState<string>()

  async function act(action: 'show' | 'discard') {
    const result = await api.post(action, { sessionId })
    setError(result.ok ? undefined : result.error)
    live.refresh()
  }

  const { holding, undelivered = 0 } = live.value ?? {}
  const failure = error && <span class="cf-error">{error}</span>
  const held = live.running ? holding : undefined
  return (
    <>
      {held && (
        <DockBar>
          <Spinner />
          <span>{t('checking')}</span>
          <Progress {...held} />
          {failure}
          <Button onClick={() => act('show')}>{t('showNow')}</Button>
        </DockBar>
      )}
      {!held && undelivered > 0 && (
        <DockBar>
          <span>{undelivered === 1 ? t('undelivered') : t('undeliveredMany', { count: undelivered })}</span>
          {failure}
          <Button onClick={() => setReading(true)}>{t('read')}</Button>
          <Button variant="ghost" onClick={() => act('discard')}>
            {t('discard')}
          </Button>
        </DockBar>
      )}
      {reading && (
        <Dialog title={t('undeliveredTitle')} onClose={() => setReading(false)}>
          <span class="cf-hint">{t('undeliveredNote')}</span>
          <Loaded<UndeliveredView> path={`undelivered?${query}`}>{(view) => <HeldTexts {...view} />}</Loaded>
        </Dialog>
      )}
    </>
  )
}

/** Hidden from screen readers, which would read out every change. */
function Progress({ draftChars, checkingSince }: NonNullable<SessionView['holding']>) {
  const t = useText()
  return (
    <span class="cf-figure sr-progress" aria-hidden="true">
      {checkingSince === undefined ? t('stillWriting', { count: draftChars }) : <Elapsed from={checkingSince} />}
    </span>
  )
}

function HeldTexts({ drafts }: UndeliveredView) {
  const language = useLanguage()
  return drafts.map(({ at, text }) => (
    <section class="sr-text">
      <span class="cf-figure">{new Date(at).toLocaleString(language)}</span>
      <Markdown text={text} />
    </section>
  ))
}
