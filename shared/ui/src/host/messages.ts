/**
 * DSH 0.2 shows a plugin's message as "Execution requested" if it starts a Turn, and otherwise not at all, so each
 * plugin claims its own as rows of the chat. DSH 0.1 shows a message's summary by itself.
 */

import type { HostContext } from './context.ts'

export interface MessageProps {
  /** As the model got it. */
  text: string
  summary: string
  /** The plugin's own JSON. */
  data?: Record<string, unknown>
}

/** Whether a message stays in view, as the user's own do. Any other is folded away with the Turn's work. */
export type StandsOut = (message: MessageProps) => boolean

interface MessageEvent {
  seq: number
  surfaceOp?: unknown
  data: {
    id: string
    content: { text?: string }[]
    source: { kind: string; summary?: string; confer?: { data?: MessageProps['data'] } }
  }
}

interface Row {
  key: string
  id: string
  state?: MessageProps
  start?: { event: MessageEvent; location: unknown }
}

interface Conversation {
  events: { register(definition: object): () => void }
}

const MARK_IN_ID = '.confer.'

export const messageKind = (plugin: string) => `plugin:confer-${plugin}`

export const useMessageProps = (host: { node: { data: MessageProps } }) => host.node.data

export function claimMessages(ctx: HostContext, plugin: string, standsOut: StandsOut): () => void {
  const kind = messageKind(plugin)
  const conversation = ctx.get('uiConversation') as Conversation | undefined
  if (!conversation) return () => {}
  return conversation.events.register({
    kind,
    target: 'chat',
    match: {
      'user/message': ({ data, surfaceOp }: MessageEvent) =>
        data.source.kind === kind && surfaceOp === 'append' ? { id: data.id, role: 'start', exclusive: true } : null,
    },
    start: (_row: Row, { event }: { event: MessageEvent }) => readMessage(event.data),
    update: (row: Row) => row.state,
    buildViewNode({ key, id, state, start }: Row) {
      if (!state || !start) return null
      // Input in the middle of a Turn also keeps the host from folding away the answer before it.
      const groupTree = standsOut(state) ? 'input' : 'process'
      const place = { anchorSeq: start.event.seq, location: start.location, groupTree }
      return { key, id, kind, target: 'chat', visibility: 'visible', data: state, ...place }
    },
  })
}

export function readMessage({ id, content, source }: MessageEvent['data']): MessageProps {
  const text = content.map((block) => block.text ?? '').join('\n')
  return { text, summary: source.summary ?? '', data: source.confer?.data ?? dataInId(id) }
}

/** Where a message that DSH 0.1 logged has it. A throw here would take the whole chat down. */
function dataInId(id: string): MessageProps['data'] {
  try {
    const bytes = atob(id.split(MARK_IN_ID)[1]!.replaceAll('-', '+').replaceAll('_', '/'))
    return JSON.parse(new TextDecoder().decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)))).data
  } catch {
    return undefined
  }
}
