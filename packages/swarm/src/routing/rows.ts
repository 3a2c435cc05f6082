/** A passage's row id says which session it is from, where in it, and its origin, so that scoring reads no text. */

const ORIGINS = 4
/** Of each kind, for one session: over five million characters of prose. */
export const MAX_PASSAGES = 16_384
const SPAN = MAX_PASSAGES * ORIGINS

/** These orders are stored. */
export const PROSE_ORIGINS = ['conversation', 'asked', 'opinion'] as const
export const WORK_ORIGINS = ['changed', 'error', 'read', 'command'] as const

export const rowOf = (key: number, position: number, originIndex: number) =>
  key * SPAN + position * ORIGINS + originIndex
export const keyOf = (row: number) => Math.floor(row / SPAN)
export const positionOf = (row: number) => Math.floor((row % SPAN) / ORIGINS)
export const originIndexOf = (row: number) => row % ORIGINS
