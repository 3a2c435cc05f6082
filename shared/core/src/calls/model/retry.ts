import type { Reply } from '../request/reply.ts'

const TRANSIENT_CODES = new Set(['RATE_LIMIT', 'SERVER', 'TRANSPORT'])
const TRANSIENT_RETRIES = 2
const FIRST_DELAY_MS = 500
/** A limit per minute asks for up to this long. */
const LONGEST_DELAY_MS = 60_000

export type Retry =
  | { kind: 'wait'; delayMs: number }
  /** Some plan routes answer a call that has no session id with nothing. */
  | { kind: 'with-session-id' }
  | { kind: 'less-effort' }

/** What to try after a failed reply, given the retries already made and the time that is left. */
export function nextRetry(reply: Reply, made: readonly Retry[], remainingMs: number): Retry | undefined {
  const count = (kind: Retry['kind']) => made.filter((retry) => retry.kind === kind).length
  const once = (retry: Retry) => (count(retry.kind) === 0 ? retry : undefined)

  const cause = reply.failure?.cause
  if (cause === 'empty') return once({ kind: 'with-session-id' })
  if (cause === 'truncated') return reply.text === '' ? once({ kind: 'less-effort' }) : undefined

  const failure = reply.providerFailure
  if (!failure || !TRANSIENT_CODES.has(failure.code) || reply.size > 0) return undefined
  if (count('wait') >= TRANSIENT_RETRIES) return undefined
  const delayMs = failure.providerRetryAfterMs ?? FIRST_DELAY_MS * 2 ** count('wait')
  return delayMs <= LONGEST_DELAY_MS && delayMs < remainingMs ? { kind: 'wait', delayMs } : undefined
}
