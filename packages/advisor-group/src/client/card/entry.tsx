import { Card, Markdown } from '@dsh-confer/ui'
import { Screen } from './screen.tsx'
import { Skipped } from './skipped.tsx'
import { useText } from './text.ts'
import { useConsultation, type Call } from './use-consultation.ts'

/** `opened` shows the chat even if settings say that cards start closed. */
export function ConsultationCard({ opened, ...call }: Call & { opened?: boolean }) {
  const t = useText()
  const consultation = useConsultation(call)
  const { skip, view, pending, question, bare } = consultation
  if (skip) return <Skipped {...consultation} call={call} skip={skip} />
  if (view?.run || (view && pending)) return <Screen {...consultation} view={view} opened={opened} />
  return (
    <Card title={t('title')} summary={question}>
      {bare && <Markdown text={bare.text} />}
    </Card>
  )
}
