import type { Check, Facts, Weakening, FailureCause } from '@dsh-confer/core/wire'
import type { Claim } from './claims/types.ts'

export type { Check, Claim, Facts, Weakening }

/** Replaces `find`, which starts at `at` in the draft. */
export interface Edit {
  at: number
  find: string
  replace: string
  reason: string
}

/** Why the reviewer's edits were not applied. */
export type Refusal = 'not-found' | 'ambiguous' | 'overlap' | 'no-change' | 'absence' | 'garbled' | 'rewrite'

export type UncheckedCause =
  | FailureCause
  | 'short'
  | 'long'
  /** The answer itself ran out of output tokens. */
  | 'incomplete'
  | 'several-blocks'
  | 'no-request'
  | 'shown-early'
  /** The reviewer has failed several times in a row. */
  | 'paused'
  /** Only in marks from before there were objections. */
  | 'refused'

/** `detail` is in English, and never quotes the draft. */
export interface Unchecked {
  state: 'unchecked'
  cause: UncheckedCause
  detail?: string
  /** The same in Chinese, unless it is an exception's own words or an earlier version stored it. */
  detailZh?: string
}

/** What happened to one answer. A fix is `corrected` in hold mode, `amended` in live and `suggested` in observe. */
export type Mark =
  | { state: 'pending' }
  | { state: 'checked' | 'corrected' | 'amended' | 'suggested'; model: string; ms: number }
  | { state: 'objected'; model: string; ms: number; refusal?: Refusal }
  | Unchecked

export interface MarkedAnswer {
  runId: string
  messageId: string
  mark: Mark
  /** What is wrong with an answer that was left as it is. */
  reasons?: string[]
  undone?: true
}

/** GET `marks`: the answer that was asked for, last, after the earlier answers of its Turn that had a fix or a failure. */
export type MarksView = MarkedAnswer[]

/** GET `changes`. It is empty once the draft has outlived its retention. */
export interface ChangesView {
  draft?: string
  edits?: Edit[]
  /** The draft with its edits, where the chat does not have that. */
  corrected?: string
}

/** GET `live`. */
export interface SessionView {
  /** False if no text will be held in this session, so that there is nothing to watch for. */
  mayHold: boolean
  holding?: { draftChars: number; checkingSince?: number }
  /** How many held texts never reached the chat, or 0 once a later Turn has begun. */
  undelivered: number
}

/** GET `undelivered`, newest first. */
export interface UndeliveredView {
  drafts: { at: number; text: string }[]
}

/** What can be sent back to the agent. */
export type About = 'claims' | 'objection'

/** GET `facts`. */
export interface FactsView {
  runId?: string
  facts?: Facts
  /** The answer's claims that do not hold. */
  faults: Claim[]
  /** Why there are neither. */
  error?: string
  sentBack: About[]
}

/** The `data` of a message that was sent back. */
export interface SentBack {
  about: About
  fault?: Claim
  weakening?: Weakening
}

export interface Objection {
  /** For the agent. */
  text: string
  summary: string
  /** What the chat draws in the user's language, in place of the summary. */
  data?: Omit<SentBack, 'about'>
}
