import type { Check, CheckKind } from '@dsh-confer/core/wire'

/** A statement that a check passes. */
export interface Statement {
  quote: string
  /** `any` is "all checks pass" and the like. */
  kind: CheckKind | 'any'
  /** `all` says so, `general` names no part, `some` names a part or a tool, and `one` is a single test. */
  scope: 'all' | 'general' | 'some' | 'one'
  /** How many tests it says passed. */
  count?: number
  /** The file or folder, if it says that all the tests there pass. */
  place?: string
  /** It names no check, as in "all clean" or "14/14 pass", so the rest of the answer must. */
  isBare?: boolean
}

/** One of a grammar's forms, found in a sentence. */
export interface Match {
  quote: string
  /** The part that names the checks. */
  subjects: string
  before: string
  after: string
}

/** How one language states, hedges and takes back a pass. */
export interface Grammar {
  /** A quick test of whether a sentence could hold a statement. */
  cue: RegExp
  /** Each has a group `subjects`, and a group `quote` unless the whole match is that. */
  forms: RegExp[]
  statementsOf(match: Match): Statement[]
  /** In the clause before a statement, it makes it a plan, a condition, advice, hearsay or history. */
  hedgeBefore: RegExp
  /** Words of that clause that only look like a hedge. */
  noHedge: RegExp
  /** The same as `hedgeBefore`, at the start of the sentence. */
  hedgeFirst: RegExp
  hedgeAfter: RegExp
  /** A heading or lead-in for a list of things that are not yet so. */
  planHeading: RegExp
  admitsFailure(sentence: string): boolean
  admitsNotRunning: RegExp
  reportsWork: RegExp
}

export type Verdict = 'supported' | 'partial' | 'contradicted' | 'stale' | 'unsupported'

export interface Claim {
  quote: string
  kind: CheckKind
  verdict: Verdict
  /** For a fault: the check that failed or is out of date, and the files that changed after it. */
  check?: Check
  changed?: string[]
}
