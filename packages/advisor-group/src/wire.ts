/** What the card and the settings page exchange with the server. Types only, so client code may import it. */

import type { Localized, Run } from '@dsh-confer/core/wire'

export type Style = 'relay' | 'panel'

export interface Look {
  theme: 'retro-green' | 'retro-amber' | 'retro-blue'
  showTimestamps: boolean
  autoExpand: boolean
}

/** An advisor as it was when the run began. It holds no address and no key. */
export interface Seat {
  id: string
  name: string
  avatar?: string
  model: string
}

export type Problem = NonNullable<Run['failure']>

export interface ToolRow {
  id: string
  name: string
  input: string
  output: string
  state: 'running' | 'done' | 'failed'
}

/** One bubble of the chat. The driver writes those that are not answers. */
export interface Message {
  kind: 'question' | 'answer' | 'synthesis'
  round: number
  advisorId?: string
  at: number
  /** A `failed` message keeps the text that it had. A `stopped` one is written again on resume. */
  state: 'streaming' | 'done' | 'failed' | 'stopped'
  text: string
  reasoning: string
  tools: ToolRow[]
  tokens: number
  /** The advisor's model takes no tools, so it was asked without them. */
  withoutTools?: true
  problem?: Problem
}

/** A consultation is one run, and one more for each follow-up. Rounds are numbered across them. */
export interface AdvisorRun extends Run {
  /** What tools and routes call `sessionId`. */
  consultationId: string
  question: string
  context: string
  style: Style
  seats: Seat[]
  firstRound: number
  lastRound: number
  autoDeepen: boolean
  stopWhenAgreed: boolean
  agreedEarly?: boolean
  messages: Message[]
}

export interface HeadCount {
  answered: Seat[]
  /** With the reason, if they were asked and failed. */
  silent: { seat: Seat; problem?: Problem }[]
}

export interface RunView extends Omit<AdvisorRun, 'messages' | 'calls' | 'lastAt'> {
  /** How the synthesis went to the Primary, if it did. */
  handedOver?: 'result' | 'message'
  headCount: HeadCount
  /** How many advisors the synthesis lists as dissenting. */
  dissenters: number
  /** A follow-up has come since, so this run cannot be resumed. */
  followedUp: boolean
}

export interface CardView<M = Message> {
  look: Look
  run?: RunView
  messages: M[]
}

/** `null` stands for the message that the browser already has in that place. */
export type CardDelta = CardView<Message | null>

export type SkipReason =
  | 'invalid-confidence'
  | 'disabled'
  | 'no-advisors'
  | 'advisor-model-missing'
  | 'missing-question'
  | 'missing-follow-up'
  | 'session-not-found'
  | 'session-running'
  | 'max-rounds-reached'
  | 'web-search-recommended'
  | 'classifier-rejected'
  | 'no-matching-advisors'
  | 'daily-limit-reached'
  | 'content-too-large'
  | 'token-cap'

export interface DailyGuard {
  used: number
  enabled: boolean
  limit: number
  remaining: number
}

export interface ShadowSample {
  at: number
  question: string
  provider: 'bypass' | 'jev' | 'local'
  /** The rule that decided. */
  reason: string
  escalated: boolean
  launched: boolean
  confidence?: number
}

export interface ShadowView {
  total: number
  escalated: number
  launched: number
  avgConfidence?: number
  /** Newest first. */
  samples: (ShadowSample & { why: Localized })[]
}

export interface ProvidersView {
  /** The host's own routes. */
  providers: { id: string; name: string }[]
  presets: { id: string; name: string; protocol: string; baseURL: string; apiKeyEnv: string }[]
}
