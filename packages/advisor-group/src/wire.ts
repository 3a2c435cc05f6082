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

/** A file or one file's diff, as every advisor gets it. */
export interface Attachment {
  kind: 'file' | 'diff'
  /** The path, with the lines that were asked for. */
  name: string
  /** Masked, with line numbers. Empty if it was left out. */
  text: string
  /** These two describe the whole text, before any cut. */
  lines: number
  digest?: string
  /** Why it was cut or left out. */
  note?: Localized
  /** An earlier run of its consultation was sent another version. */
  changed?: true
}

export type FileVersion = Pick<Attachment, 'name' | 'digest'>

/** Code's word on a quote in an answer. */
export interface Receipt {
  quote: string
  /** The file or tool that holds it. Absent if none does. */
  foundIn?: string
}

/** An advisor's result in a blind ranking. */
export interface Standing {
  advisorId: string
  place: number
  /** One from each ballot, the best first. */
  ranks: number[]
  mean: number
}

/** An earlier consultation on the same or a similar question. */
export interface Precedent {
  at: number
  question: string
  /** Its files that are no longer as they were. */
  changed: string[]
  /** The same question is asked again because of this. */
  ratedWrong?: true
}

/** One bubble of the chat. Advisors write answers and ballots, and the driver the rest. */
export interface Message {
  kind: 'question' | 'answer' | 'ballot' | 'synthesis'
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
  /** A resume has come since it failed, so its advisor is asked again. */
  retried?: true
  receipts?: Receipt[]
  /** A ballot's advisors: in the order that it lettered them, and best first. */
  shown?: string[]
  ranking?: string[]
}

/** A consultation is one run, and one more for each follow-up. Rounds are numbered across them. */
export interface AdvisorRun extends Run {
  /** What tools and routes call `sessionId`. */
  consultationId: string
  question: string
  context: string
  style: Style
  /** The folder that its session began in, if it may be remembered there. */
  workspace?: string
  byCommand?: boolean
  /** What the caller chose, in place of the settings. */
  chosen?: { advisorIds?: string[]; style?: Style }
  attachments?: Attachment[]
  /** What advisors read with their own tools. */
  filesRead?: FileVersion[]
  seats: Seat[]
  /** Advisors in the settings who were not asked. */
  unseated?: { name: string; why: 'limit' | 'no-model' }[]
  firstRound: number
  lastRound: number
  autoDeepen: boolean
  stopWhenAgreed: boolean
  blindRanking?: boolean
  agreedEarly?: boolean
  messages: Message[]
  /** The consultation that `precedent` describes. */
  earlierId?: string
  precedent?: Precedent
  /** Nobody was asked: the chat is a copy of that consultation's. */
  remembered?: true
}

export interface HeadCount {
  answered: Seat[]
  /** With the reason, if they were asked and failed. */
  silent: { seat: Seat; problem?: Problem }[]
  /** Those of `answered` who gave nothing when they were last asked. */
  dropped: { seat: Seat; problem?: Problem }[]
}

export interface RunView extends Omit<AdvisorRun, 'messages' | 'calls' | 'lastAt' | 'attachments' | 'filesRead'> {
  attachments: (Omit<Attachment, 'text'> & { sent: boolean })[]
  standings: Standing[]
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
  hasAdvisors: boolean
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
  | 'too-many-advisors'
  | 'nothing-to-send'
  | 'nothing-to-follow'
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
  sessionId?: string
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
  /** The provider of a new custom endpoint. No host route has this id. */
  custom: string
}

export interface PastConsultation {
  id: string
  at: number
  /** Absent if its session is private. */
  about?: { question: string; workspace?: string; advisors: string[]; state: Run['state']; followUps: number }
}

export interface HistoryView {
  consultations: PastConsultation[]
  more: boolean
}
