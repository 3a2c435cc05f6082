/** The life of a second opinion: how it is saved, found, stopped, recovered, delivered, paid for and expired. */

export { findInherited, runsOfCard } from './cards.ts'
export { chargeOf, type Charge } from './ledger.ts'
export { Outbox } from './outbox.ts'
export type { RunReport } from './report.ts'
export { newRun, Runs, type Ending, type RunLayout } from './runs.ts'
export { CREATE_RUNS } from './table.ts'
export { addUsage, NO_USAGE, tokensOf, type Usage } from './usage.ts'
