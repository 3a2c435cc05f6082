/** `stopped` is the work of the user or an agent, and `interrupted` that of a crash or an unload. */
export type RunState = 'running' | 'done' | 'failed' | 'stopped' | 'interrupted'

/** One second opinion. A plugin extends it with its own payload. Times are milliseconds since the epoch. */
export interface Run {
  id: string
  /** The session and the Turn that asked for it. */
  sessionId: string
  turn: number
  /** The tool calls and commands whose cards show it. */
  calls: { id: string; at: number }[]
  state: RunState
  startedAt: number
  /** Its latest sign of life, and then its end. */
  lastAt: number
  failure?: { cause: string; message: string; zh?: string }
  /** Set if its result goes to the Primary as a message. It is `delivered` once the session's log holds that. */
  delivery?: 'due' | 'delivered'
}
