import { isFromHuman, markOf, textOf, titleOf, type SessionEvent, type SessionLog } from '@dsh-confer/core/host'

export interface Summary {
  title?: string
  /** When the last message was written. Merely opening a session also adds to its log. */
  updatedAt: number
  messages: number
}

/** What people, peers and the model said, without the context that the host injects. */
function spokenText(event: SessionEvent): string | undefined {
  if (event.type === 'assistant/message') return textOf(event.data.message.content)
  if (event.type !== 'user/message') return undefined
  return isFromHuman(event.data) ? textOf(event.data.content) : markOf(event.data)?.request
}

export function summarise({ header, events }: SessionLog): Summary {
  const said = events.filter((event) => spokenText(event))
  return { title: titleOf(events), updatedAt: said.at(-1)?.time ?? header.createdAt, messages: said.length }
}
