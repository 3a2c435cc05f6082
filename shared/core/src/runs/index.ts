export { chargeOf, type Charge } from './ledger.ts'
export { isProcessAlive } from './process.ts'
export { addUsage, NO_USAGE, type Usage } from './usage.ts'
