import { hash } from 'node:crypto'
import type { LiveUpdate } from '../wire.ts'

/** Answers a poll. The cursor is a digest of the value, so it needs no state and outlives a restart. */
export function liveUpdate<T>(value: T, running: boolean, knownCursor: string | undefined): LiveUpdate<T> {
  const cursor = hash('sha256', JSON.stringify([value]), 'base64url').slice(0, 16)
  return cursor === knownCursor ? { cursor, running } : { cursor, running, value }
}
