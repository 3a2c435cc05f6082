export { withDeadline } from './deadline.ts'
export { failureOfError, LocalizedError, textOfError } from './localized-error.ts'
export {
  explain,
  failed,
  failure,
  messageOf,
  quoting,
  succeeded,
  type Failed,
  type Failure,
  type FailureCause,
  type Outcome,
} from './outcome.ts'
export { paced } from './paced.ts'
