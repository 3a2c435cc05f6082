import { faultsOf, weakenedOf } from '../claims/wording.ts'
import { reasonsOf } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'
import type { About } from '../wire.ts'

/** The history's ids for what the reviewer raised. */
export const findingsOf = (run: ReviewRun) => reasonsOf(run).map((_, place) => `finding-${place}`)

/** The same for what is sent back. */
export function itemsAbout(run: ReviewRun, about: About): string[] {
  if (about === 'objection') return findingsOf(run)
  return [
    ...faultsOf(run.claims).map(({ kind }) => `claim-${kind}`),
    ...weakenedOf(run).map((_, place) => `warning-${place}`),
  ]
}
