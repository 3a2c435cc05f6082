import type { Route, Session } from '@dsh-confer/core/host'
import type { Config } from '../config.ts'
import type { Edit, Facts, Unchecked } from '../wire.ts'

/** Who is writing an answer, and under which settings. */
export interface Origin {
  session: Session
  writer: Route
  config: Config
}

export type Checked = { model: string; ms: number } & ({ state: 'ok' } | { state: 'fix'; text: string; edits: Edit[] })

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
