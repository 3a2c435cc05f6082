import { markOf, textOf, type SessionEvent, type SessionLog } from '@dsh-confer/core/host'

export interface Summary {
  title?: string
  /** When the last message was written. Merely opening a session also adds to its log. */
  updatedAt: number
  messages: number
}

export function titleOf(events: readonly SessionEvent[]): string | undefined {
  const titled = events.findLast((event) => (event.type as string) === 'session/title')
  return (titled?.data as { title: string } | undefined)?.title
}

/** What people and the model said. Tool output and the host's injected context are not what a session knows. */
export function conversationOf(events: readonly SessionEvent[]): { text: string; time: number }[] {
  const said: { text: string; time: number }[] = []
  for (const event of events) {
    const text = spokenText(event)
    if (text) said.push({ text, time: event.time })
  }
  return said
}

function spokenText(event: SessionEvent): string | undefined {
  if (event.type === 'assistant/message') return textOf(event.data.message.content)
  if (event.type !== 'user/message') return undefined
  return event.data.source.kind === 'user' ? textOf(event.data.content) : markOf(event.data)?.request
}

export function summarise({ header, events }: SessionLog): Summary {
  const said = conversationOf(events)
  return { title: titleOf(events), updatedAt: said.at(-1)?.time ?? header.createdAt, messages: said.length }
}
