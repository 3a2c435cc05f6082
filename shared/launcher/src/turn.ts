import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'

/** What the session log says of one Turn. */
export interface Turn {
  /** The last assistant text: the answer that the user sees. */
  text: string
  /** Absent if the host logged no end, as can happen after Stop. */
  end: SessionEvent<'turn/end'>['data']['reason'] | undefined
  toolResults: { callId: string; name: string; text: string; isError: boolean; meta: unknown }[]
  events: SessionEvent[]
}

function textOf(blocks: ContentBlock[]): string {
  return blocks.map((block) => (block.type === 'text' ? block.text : '')).join('')
}

export function readTurn(events: SessionEvent[]): Turn {
  const answers = events
    .filter((event) => event.type === 'assistant/message')
    .map((event) => textOf(event.data.message.content))
  const calls = events.filter((event) => event.type === 'tool/call')
  const toolResults = events
    .filter((event) => event.type === 'tool/result')
    .map(({ data }) => {
      // From DSH 0.2 the result is the message itself, and before that its one block.
      const [block] = data.message.content
      const result = 'toolCallId' in data.message ? (data.message as unknown as typeof block) : block
      const { toolCallId: callId, content, isError = false } = result
      const name = calls.find((call) => call.data.callId === callId)?.data.name ?? ''
      return { callId, name, text: textOf(content), isError, meta: data.meta }
    })
  return {
    text: answers.findLast(Boolean) ?? '',
    end: events.findLast((event) => event.type === 'turn/end')?.data.reason,
    toolResults,
    events,
  }
}
