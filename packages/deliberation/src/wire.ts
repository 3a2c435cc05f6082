/** What the server and the browser exchange. Types only. */

import type { Localized, Packet, Run } from '@dsh-confer/core/wire'

export type Role = 'independent-alternative' | 'trajectory-audit' | 'masked-review'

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
  diagnostic?: string
  progress: Progress
}

/** One tool call, command or automatic review. The last has its Turn for a call: `turn-3`. */
export interface Deliberation extends Run {
  trigger: 'tool' | 'command' | 'automatic'
  branches: Branch[]
  /** The answers under which an automatic review is shown. */
  answerIds: string[]
  /** The settings kept its packet from the Primary. */
  observed?: true
}

/** A deliberation on its card. `id` is the call's. */
export interface RunView extends Pick<Deliberation, 'id' | 'turn' | 'trigger' | 'branches' | 'answerIds'> {
  delivery?: 'queued' | 'sent' | 'undelivered' | 'observed'
}

export interface ReviewSummary {
  id: string
  answerIds: string[]
  state: 'running' | 'update' | 'no_update' | 'skipped' | 'stopped' | 'failed'
  findings: number
  observed: boolean
  startedAt: number
}

/** A session's automatic reviews. */
export interface Reviews {
  enabled: boolean
  reviews: ReviewSummary[]
}
