import type { ContentBlock } from '@deepseek-ai/dsh-llm'
import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { imagesOf, textOf } from './messages.ts'

/** DSH 0.1 and 0.2. */
const DISPATCH_EVENTS = ['tool/code-dispatch', 'tool/ptc-dispatch']

interface Dispatch {
  rootCallId?: string
  parentCallId: string
  subCallId: string
  name: string
  arguments: unknown
  isError: boolean
  content: ContentBlock[]
}

/** The finished call that an event logs, if the code tool made it. */
export function nestedCallOf(event: SessionEvent) {
  if (!DISPATCH_EVENTS.includes(event.type)) return undefined
  const { rootCallId, parentCallId, subCallId: id, name, arguments: args, isError, content } = event.data as Dispatch
  const result = { callId: id, text: textOf(content), images: imagesOf(content), isError }
  return { outerId: rootCallId ?? parentCallId, call: { id, name, arguments: JSON.stringify(args), result } }
}
