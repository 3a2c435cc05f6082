/** Types only, so client code may import it. */

import type { Check } from '../checks/types.ts'
import type { Weakening } from '../edits/types.ts'

/** What one Turn ran and changed. */
export interface Facts {
  /** For each kind of check that it ran, the run that speaks for the code. */
  results: { check: Check; changedSince: string[] }[]
  /** Its latest checks, oldest first. One that is `aside` ran on stashed or undone work, or on a scratch file. */
  checks: (Check & { aside?: boolean })[]
  /** The files of code and configuration that it changed. */
  changed: string[]
  weakened: Weakening[]
  /** Whether a subagent, a hook or an unknown script may have run other checks. */
  hasUnseen: boolean
}
