/** What the server and the browser exchange. Types only. */

import type { Localized, Packet, Run } from '@dsh-confer/core/wire'
import type { ChangeReview } from './changes/types.ts'

export type { ChangeReview, LineFinding } from './changes/types.ts'

export type Role = 'independent-alternative' | 'trajectory-audit' | 'masked-review' | 'change-review'

/** No child was started. */
export type SkipReason =
  | 'no-completed-step'
  | 'unsupported-content'
  | 'projection-over-budget'
  | 'projection-image-limit'
  | 'invalid-history-window'
  | 'startup-error'

export type StopReason =
  | SkipReason
  | 'completed'
  | 'aborted'
  | 'error'
  | 'max-tokens'
  | 'refusal'
  | 'timeout'
  | 'token-cap'
  | 'infrastructure-error'
  | 'missing-structured-result'
  | 'invalid-structured-result'

/** What only the user is shown of a branch. */
export interface Progress {
  /** `provider/model`. */
  model?: string
  activity: 'starting' | 'thinking' | 'using-tools' | 'writing'
  tokens: number
  startedAt: number
  endedAt?: number
  /** The branch's `diagnostic`, in the words of the settings page. Earlier versions stored none. */
  why?: Localized
  /** Its model takes no tools, so it was asked without them. */
  withoutTools?: true
}

export interface Branch {
  label: string
  role: Role
  history: 'fresh' | 'fork' | 'mid-fork'
  route: string
  capability: string
  /** Absent while it runs. */
  stopReason?: StopReason
  cleanup: 'completed' | 'failed' | 'not-started'
  /** The child's session. */
  runId?: string
  historyWindow?:
    | { kind: 'recent-steps'; requestedSteps: number; projectedSteps: number }
    | { kind: 'current-turn'; projectedSteps: number }
  /** What `overflow: condense` left out. */
  omitted?: { texts: number; characters: number; images: number }
  packet?: Packet
  /** The changed files that it was given. Its findings are among the run's `changes`. */
  share?: { paths: string[]; findings?: number }
  diagnostic?: string
  progress: Progress
}

/** One tool call, command or automatic review. The last has its Turn for a call: `turn-3`. */
export interface Deliberation extends Run {
  trigger: 'tool' | 'command' | 'automatic'
  branches: Branch[]
  changes?: ChangeReview
  /** The answers under which an automatic review is shown. */
  answerIds: string[]
  /** The settings kept its packet from the Primary. */
  observed?: true
}

/** What a tool's result holds of a deliberation. */
export type RunResult = Pick<Deliberation, 'branches' | 'changes'>

/** How a card names its run. */
export interface RunAddress {
  sessionId: string
  id: string
  /** When a tool call ran, as its id may not be its own. */
  since?: string
  until?: string
}

/** A deliberation on its card. `id` is the call's. */
export interface RunView extends Pick<Deliberation, 'id' | 'turn' | 'trigger' | 'branches' | 'changes' | 'answerIds'> {
  runId: string
  /** Why it has no branches. */
  why?: Localized
  delivery?: 'queued' | 'sent' | 'undelivered' | 'observed'
}

export interface ReviewSummary {
  id: string
  answerIds: string[]
  state: 'running' | 'update' | 'no_update' | 'skipped' | 'stopped' | 'failed'
  findings: number
  observed: boolean
  /** It reviewed the Turn's changes; `hasGaps` if some of them were too much or failed. */
  ofChanges?: true
  hasGaps?: boolean
  startedAt: number
}

/** A session's automatic reviews. */
export interface Reviews {
  enabled: boolean
  reviews: ReviewSummary[]
}
