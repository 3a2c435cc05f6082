import { Button, Markdown, Notice, RunLine, useApi, useFetch } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { ChangesView } from '../wire.ts'
import { useText } from './text.ts'

export function UndoButton({ onUndone, ...answer }: { sessionId: string; messageId: string; onUndone(): void }) {
  const t = useText()
  const api = useApi()
  const [error, setError] = useState<string>()
  async function undo() {
    const result = await api.post('undo', answer)
    if (result.ok) onUndone()
    else setError(result.error)
  }
  return (
    <div>
      <Button onClick={undo}>{t('undo')}</Button> {error && <span class="cf-error">{error}</span>}
    </div>
  )
}

/** `isInChat` if the answer above is the original, as in live mode. */
export function Undone({ messageId, isInChat }: { messageId: string; isInChat: boolean }) {
  const t = useText()
  const { result } = useFetch<ChangesView>(`changes?${new URLSearchParams({ messageId })}`)
  const draft = result?.ok ? result.value.draft : undefined
  return (
    <RunLine tone="neutral" icon="alert" label={t('undone')} open={!isInChat}>
      <span class="cf-hint">{t('undoneNote')}</span>
      {draft !== undefined && (
        <div class="sr-text">
          <Markdown text={draft} />
        </div>
      )}
      {result && draft === undefined && <Notice>{result.ok ? t('expired') : result.error}</Notice>}
    </RunLine>
  )
}
