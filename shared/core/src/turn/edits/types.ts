/** Types only, so client code may import it. */

/** `config` is whatever is neither source nor docs. `cosmetic` is comments or layout. Only `code` outdates a check. */
export type Effect = 'code' | 'config' | 'docs' | 'cosmetic' | 'scratch'

/** A change that makes a check easier to pass. */
export interface Weakening {
  path: string
  how: 'file-deleted' | 'tests-deleted' | 'tests-skipped' | 'assertions-removed' | 'checker-silenced'
  count: number
}
