import { createUserMessage } from '@deepseek-ai/dsh-llm'
import type { ContentBlock, ImageBlock, Message, MessageSource, UserMessage } from '@deepseek-ai/dsh-llm'
import type { SessionHeader } from '@deepseek-ai/dsh-session'

/** Carried by a message that Confer injects. It is logged, and every plugin's copy of core reads it. */
export interface ConferMark {
  plugin: string
  /** Set when the Turn that takes this message answers a request: the request, without our framing. */
  request?: string
  /** The plugin's own JSON. */
  data?: Record<string, unknown>
}

export type Injection = ConferMark & { text: string } & ({ form: 'relay' } | { form: 'notice'; summary: string })

const SUMMARY_LIMIT = 120
/** From this log format on, the host refuses the kind `plugin` and wants the plugin's name in the kind. */
const NAMED_KIND_FORMAT = 4
const MARK_IN_ID = '.confer.'

/** A message for an agent's inbox. Its source is never `user`, which would lend it the user's authority. */
export function injectedMessage(header: Pick<SessionHeader, 'version'>, injection: Injection): UserMessage {
  const { plugin, request, data, text } = injection
  const name = `confer-${plugin}`
  const mark = JSON.stringify({ plugin, request, data })
  const form = {
    form: injection.form,
    ...(injection.form === 'notice' && { summary: injection.summary.slice(0, SUMMARY_LIMIT).toWellFormed() }),
  }
  const withSource = (source: object) =>
    createUserMessage({ content: [{ type: 'text', text }], source: { ...source, ...form } as MessageSource })

  // Through JSON, because the log refuses `undefined` at any depth.
  if (header.version >= NAMED_KIND_FORMAT) return withSource({ kind: `plugin:${name}`, confer: JSON.parse(mark) })
  // A later host refuses to migrate a log whose sources hold a key that it does not know, but it takes any id.
  const message = withSource({ kind: 'plugin', plugin: name })
  const id = `${message.id}${MARK_IN_ID}${Buffer.from(mark).toString('base64url')}`
  return Object.freeze({ ...message, id: id as UserMessage['id'] })
}

/** The prompt of a side call, which no log ever holds. */
export function promptMessage(text: string): UserMessage {
  return createUserMessage({ content: [{ type: 'text', text }], source: { kind: 'plugin', plugin: 'confer' } })
}

export function markOf(message: Message): ConferMark | undefined {
  const encoded = message.id.split(MARK_IN_ID)[1]
  if (encoded) return JSON.parse(Buffer.from(encoded, 'base64url').toString()) as ConferMark
  return (message.source as { confer?: ConferMark }).confer
}

/** Context that the host or a plugin injects has the user role too, but another source. */
export const isFromHuman = ({ source }: Message) => source.kind === 'user'

/** A subagent's or a teammate's word to the agent. */
export function isFromAgent({ source }: Message): boolean {
  return /^(?:subagent|agent-message)/.test(source.kind)
}

export function textOf(content: readonly ContentBlock[]): string {
  return content.flatMap((block) => (block.type === 'text' ? [block.text] : [])).join('\n')
}

export function imagesOf(content: readonly ContentBlock[]): ImageBlock[] {
  return content.filter((block) => block.type === 'image')
}

export interface ToolResult {
  callId: string
  text: string
  images: ImageBlock[]
  isError: boolean
}

/** On DSH 0.1 a result is a `tool-result` block in a user message. On 0.2 it is a message of its own role. */
export function toolResultOf(message: Message): ToolResult | undefined {
  if (message.source.kind !== 'tool') return undefined
  const block = message.content.find((candidate) => candidate.type === 'tool-result')
  const { content, isError }: { content: ContentBlock[]; isError?: boolean } = block ?? message
  return { callId: message.source.callId, text: textOf(content), images: imagesOf(content), isError: isError === true }
}
