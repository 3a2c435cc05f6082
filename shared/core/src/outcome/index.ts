export { withDeadline } from './deadline.ts'
export { failed, messageOf, succeeded, type Failed, type Failure, type FailureCause, type Outcome } from './outcome.ts'
