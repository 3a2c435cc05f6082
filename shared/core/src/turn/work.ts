import type { SessionEvent } from '@deepseek-ai/dsh-session'
import { requestOf, type TurnRequest } from './request.ts'
import { latestTurnSteps, type Step, type ToolCall } from './steps.ts'

/** What a Turn did, as its log has it. */
export interface TurnWork {
  /** Absent if nobody asked for anything, as when a finished job opened the Turn. */
  request: TurnRequest | undefined
  /** Oldest first. */
  steps: Step[]
  calls: ToolCall[]
  /** The Step that ends the Turn so far. */
  last: Step | undefined
}

/** The work of the open Turn, or else of the last. */
export function whatTurnDid(events: readonly SessionEvent[]): TurnWork {
  const steps = latestTurnSteps(events)
  return { request: requestOf(events), steps, calls: steps.flatMap(({ calls }) => calls), last: steps.at(-1) }
}
