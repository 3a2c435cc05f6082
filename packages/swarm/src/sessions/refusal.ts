import type { ErrorCode, Refusal } from '../wire.ts'

export const refusal = (error: ErrorCode, message: string): Refusal => ({ error, message })

export function isRefusal(value: object): value is Refusal {
  return 'error' in value && 'message' in value
}
