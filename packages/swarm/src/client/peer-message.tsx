import { MessageRow, type MessageProps } from '@dsh-confer/ui'
import type { PeerNote } from '../wire.ts'
import { useText } from './text.ts'

/** A question from another session, answers posted back, or a hint that a session may know. */
export function PeerMessage({ text, summary, data }: MessageProps) {
  const t = useText()
  const { kind, senders } = (data ?? {}) as Partial<PeerNote>
  if (!kind) return <MessageRow senders={[{ from: t('hint'), line: summary }]} text={text} />
  const named = senders?.map(({ name, line }) => ({ from: t(`${kind}From`, { name }), line }))
  // Where an older message has no senders, its summary begins with the name.
  return <MessageRow senders={named ?? [{ from: t('fromAnother'), line: summary }]} text={text} />
}
