/** What a review of changes finds. Types only, so client code may import it. */

import type { Changes, DiffLine, FileKind } from '@dsh-confer/core/wire'

/** A finding as the reviewer wrote it. */
export interface LineClaim {
  path: string
  line: number
  quote: string
  text: string
  /** The input or step that would show it. */
  shownBy: string
  /** The reviewer's own odds that it holds, from 0 to 100. */
  confidence: number
}

export type Severity = 'serious' | 'possible'

export interface Fingerprint {
  lines: number
  digest: number
}

/** A claim whose quote has been looked for. If it was found, `path` and `line` say where. */
export interface LineFinding extends LineClaim {
  severity: Severity
  foundIn?: 'diff' | 'file'
  /** It would be serious, had its quote been found. */
  lowered?: true
  /** The quoted lines and those around them, as they were when reviewed. */
  excerpt?: (DiffLine & { quoted?: true })[]
  /** A digest of those lines in the file, to tell later whether they have changed. */
  fingerprint?: Fingerprint
  /** The user has asked the agent to fix it. */
  sent?: true
  /** Its lines are no longer as they were. This and `isGone` are never stored. */
  changedSince?: boolean
  /** There is no file to open. */
  isGone?: boolean
}

/** Why a file, or a part of one, was not reviewed. */
export type SkipReason = Exclude<FileKind, 'text'> | 'over-limit' | 'failed'

export interface Skipped {
  path: string
  reason: SkipReason
  /** The rest of the file was reviewed. */
  partly?: true
}

/** What was reviewed, and the findings of all branches. */
export interface ChangeReview {
  /** One Turn's changes, or the working tree's. */
  scope: 'turn' | 'tree'
  /** The git ref with whose merge base the tree was compared. */
  since?: string
  source: Changes['source']
  cwd: string
  files: number
  added: number
  deleted: number
  skipped: Skipped[]
  /** Some of those were meant to be reviewed. This is never stored. */
  hasGaps?: boolean
  findings: LineFinding[]
}
