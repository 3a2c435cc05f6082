import type { Agent } from '@dsh-confer/core/host'
import { newRun } from '@dsh-confer/core/runs'
import { maskSecrets } from '@dsh-confer/core/text'
import { attach, FILE_LIMIT } from '../attachments/attach.ts'
import type { Plugin } from '../plugin.ts'
import type { Query } from '../screening/classify.ts'
import type { Attachment, Style } from '../wire.ts'
import { skip, type Skip } from './skip.ts'

export const LIMITS = { question: 16_000, followUp: 16_000, questionEn: 16_000, context: 60_000, sessionId: 500 }
const PATH_LIMIT = 1000

export interface Request extends Partial<Query> {
  context?: string
  files?: string[]
  changes?: boolean
  fresh?: boolean
  advisorIds?: string[]
  style?: Style
  sessionId?: string
  followUp?: string
}

export interface Caller {
  agent: Agent
  callId: string
  signal: AbortSignal
  /** The human typed `/advisors`. */
  byCommand?: boolean
  /** The human pressed a button for it, so it is not screened. Its words may still be the agent's. */
  byButton?: boolean
}

export function refuseArguments(ask: Request): Skip | undefined {
  const { confidence = 1, files = [] } = ask
  if (!(confidence >= 0 && confidence <= 1)) return skip('invalid-confidence')
  for (const [key, limit] of Object.entries(LIMITS)) {
    const { length } = ask[key as keyof typeof LIMITS] ?? ''
    if (length > limit) return skip('content-too-large', `${key} has ${length} characters, and may have ${limit}.`)
  }
  if (files.length > FILE_LIMIT || files.some(({ length }) => length > PATH_LIMIT)) {
    return skip('content-too-large', `files may have ${FILE_LIMIT} entries of ${PATH_LIMIT} characters.`)
  }
  return undefined
}

export function blankRun({ context = '' }: Request, { agent, callId, byCommand }: Caller) {
  return { ...newRun(agent.session, callId), context: maskSecrets(context.trim()), messages: [], byCommand }
}

export function attachmentsFor({ runtime }: Plugin, ask: Request, { agent, signal, byCommand }: Caller) {
  const { files, changes, question, followUp } = ask
  return attach(runtime, agent, { files, changes, typed: byCommand ? (followUp ?? question) : undefined }, signal)
}

/** Advice on files that nobody saw is not worth its calls. A user's `@word` may be no file, so it never refuses. */
export function refuseUnseen({ files = [], changes }: Request, attachments: Attachment[]): Skip | undefined {
  const isWanted = changes || files.some((file) => file.trim())
  if (!isWanted || attachments.some(({ text }) => text)) return undefined
  return skip('nothing-to-send', attachments.map(({ name, note }) => `${name}: ${note?.en}`).join(' '))
}
