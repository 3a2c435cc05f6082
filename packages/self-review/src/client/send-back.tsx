import { Button, MessageRow, useApi, useLive, type AnswerMarkProps, type MessageProps } from '@dsh-confer/ui'
import { useState } from 'preact/hooks'
import type { About, FactsView, SentBack } from '../wire.ts'
import { useWording } from './facts-text.ts'

type Answer = Pick<AnswerMarkProps, 'sessionId' | 'messageId'>

export function useFactsView({ sessionId, messageId }: Answer) {
  return useLive<FactsView>(`facts?${new URLSearchParams({ sessionId, messageId })}`)
}

export function SendBack({ sessionId, messageId, about }: Answer & { about: About }) {
  const { t } = useWording()
  const api = useApi()
  const live = useFactsView({ sessionId, messageId })
  const [error, setError] = useState<string>()

  async function send() {
    const result = await api.post('send-back', { sessionId, messageId, about })
    setError(result.ok ? undefined : result.error)
    live.refresh()
  }

  if (live.value?.sentBack.includes(about)) return <span class="cf-hint">{t('sentBack')}</span>
  return (
    <>
      <Button onClick={send}>{t('sendBack')}</Button>
      {error && <span class="cf-error">{error}</span>}
    </>
  )
}

export function SentBackMessage({ text, summary, data }: MessageProps) {
  const wording = useWording()
  const { fault, weakening } = (data ?? {}) as Partial<SentBack>
  const line = fault ? wording.fault(fault) : weakening ? wording.weakening(weakening) : summary
  return <MessageRow senders={[{ from: wording.t('sentBackBy'), line }]} text={text} />
}
