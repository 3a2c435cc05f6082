/** What the server hands to the browser, through routes and in tool results. Types only. */

import type { Origin } from './routing/types.ts'

export type Via = 'session' | 'copy'
export type AskState = 'waiting' | 'done' | 'timeout' | 'error' | 'interrupted'

export type ErrorCode =
  | 'swarm-disabled'
  | 'swarm-excluded'
  | 'invalid-argument'
  | 'content-too-large'
  | 'service-missing'
  | 'roster-incomplete'
  | 'target-unspecified'
  | 'target-ambiguous'
  | 'target-not-found'
  | 'self-target'
  | 'subagent-target'
  | 'subagent-caller'
  | 'session-archived'
  | 'target-stopped'
  | 'hop-limit'
  | 'already-waiting'
  | 'wait-cycle'
  | 'too-many-asks'
  | 'token-cap'
  | 'delivery-failed'
  | 'delivery-rejected'
  | 'no-answer'
  | 'timeout'
  | 'stopped'
  | 'withdrawn'
  | 'host-stopped'
  | 'ask-not-found'
  | 'not-withdrawable'

export interface Refusal {
  error: ErrorCode
  message: string
}

/** Times are milliseconds since the epoch. */
export interface AskFacts {
  /** Shared by the asks of one tool call. */
  batchId: string
  /** The ask that the asker was itself answering. */
  parentAskId?: string
  askerName: string
  targetSessionId: string
  targetName: string
  /** Shortened, if it was long. */
  question: string
  via: Via
  /** Why a copy answers in place of the session itself. */
  copyBecause?: 'closed' | 'stopped'
  detached: boolean
  /** How often the question had been passed on before this ask. */
  hop: number
  /** The answering Turn is held to read-only. */
  readOnly?: boolean
  deliveredAt?: number
  takenAt?: number
  /** Unless `done`, what the target had said so far. */
  answer: string
  /** The answer is cut short. */
  partial?: boolean
  note?: string
  /** The note as a Chinese user reads it. Earlier versions stored none. */
  noteZh?: string
}

/** An ask as tools and cards give it. */
export interface AskView extends AskFacts {
  askId: string
  askerId: string
  state: AskState
  createdAt: number
  settledAt?: number
  error?: ErrorCode
  postBack?: 'due' | 'posted'
}

export interface SessionView {
  sessionId: string
  name: string
  cwd?: string
  updatedAt: number
  running: boolean
  roleName?: string
  duty?: string
}

export type CandidateReason =
  | { kind: 'role' | 'title' | 'directory'; name: string }
  | { kind: 'content'; terms: string[] }

export interface Candidate extends SessionView {
  why?: CandidateReason
  excerpt?: string
  excerptFrom?: Origin
  pickedByJev?: boolean
}

/** The `presentationMeta` of all four tools. */
export interface CardMeta {
  asks?: AskView[]
  sessions?: Candidate[]
  skipped?: ({ target: string } & Refusal)[]
  refusal?: Refusal
}

/** The part of a message from another session that its row in the chat shows. */
export type PeerNote = {
  kind: 'question' | 'answer'
  /** With the first line of what each wrote. Older messages have none. */
  senders?: { name: string; line: string }[]
}

/** An ask as its target's page shows it. */
export type Incoming = Pick<AskView, 'askId' | 'askerId' | 'askerName' | 'question' | 'readOnly' | 'takenAt'> & {
  waiting: boolean
  answerMessageId?: string
}

export interface Role {
  sessionId: string
  name: string
  duty: string
}

export interface RolesView {
  /** `title` is missing when the session is gone, archived or private. */
  roles: (Role & { title?: string })[]
  /** The most recent sessions that have no role. */
  sessions: SessionView[]
  importProblems: string[]
}

export type PrivateReason = { kind: 'chosen' } | { kind: 'word'; word: string } | { kind: 'fork'; parentId: string }

export interface PrivacyView {
  /** The most recently active first. One with no reason is not private. */
  sessions: (Pick<SessionView, 'sessionId' | 'name' | 'cwd' | 'updatedAt'> & {
    archived: boolean
    reasons: PrivateReason[]
  })[]
  /** A `removed` word is in no list any more, but sessions that it marked are still private. */
  words: { word: string; profile?: string; removed?: boolean }[]
  /** Sessions that there was no time to read. */
  unread: number
}

export interface Decision {
  at: number
  kind: 'route' | 'hint'
  engine: 'local' | 'jev'
  /** The session put first, if any. */
  pick?: string
  /** Its name today. This is not logged. */
  pickName?: string
  confidence?: number
  /** Why Jev's judgement was not used. */
  fallback?: string
  fallbackZh?: string
}
