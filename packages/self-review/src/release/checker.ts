import type { Route, Session } from '@dsh-confer/core/host'
import type { Config } from '../config.ts'
import type { Edit, Facts, Refusal, Unchecked } from '../wire.ts'

/** Who is writing an answer, and under which settings. */
export interface Origin {
  session: Session
  writer: Route
  config: Config
}

/** An objection is a mistake that no edit mends: the checker had none, or they were refused. */
export type Judgement =
  | { state: 'ok' }
  | { state: 'fix'; text: string; edits: Edit[] }
  | { state: 'objection'; reasons: string[]; refusal?: Refusal }

export type Checked = Judgement & { model: string; ms: number }

export interface CheckedRun {
  id: string
  signal: AbortSignal
  /** What the Turn ran and changed, if anything. Never rejects. */
  facts: Promise<Facts | undefined>
}

/** What checks an answer. It has no say in when the text is released. */
export interface Checker {
  /** Why a check is not worth waiting for, if that is known beforehand. */
  obstacle(origin: Origin): Unchecked | undefined
  check(draft: string, origin: Origin, run: CheckedRun): Promise<Checked | Unchecked>
}
