export type FailureCause =
  | 'timeout'
  /** The user pressed Stop, or the plugin is unloading. */
  | 'stopped'
  | 'token-cap'
  | 'auth'
  | 'rate-limit'
  /** The model answered with nothing. */
  | 'empty'
  /** The model ran out of output tokens. */
  | 'truncated'
  /** The connection ended in the middle of a reply. */
  | 'cut'
  /** The reply does not have the form that was asked for. */
  | 'unreadable'
  /** The host lacks a service, a route or a restriction that the work needs. */
  | 'unavailable'
  | 'store'
  | 'error'

export interface Failure {
  cause: FailureCause
  message: string
}

export type Failed = { ok: false; failure: Failure }
export type Outcome<T> = { ok: true; value: T } | Failed

export function succeeded<T>(value: T): { ok: true; value: T } {
  return { ok: true, value }
}

export function failed(cause: FailureCause, message: string): Failed {
  return { ok: false, failure: { cause, message } }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
