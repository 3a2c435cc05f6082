import { currentRoute, type Agent, type Sandbox } from '@dsh-confer/core/host'
import { maskSecrets } from '@dsh-confer/core/text'
import type { AskView, ErrorCode } from '../wire.ts'

export interface Ask extends AskView {
  /** The host process that follows the ask. */
  pid: number
  deadline: number
  /** The asker's authority when it asked, and then the target's. An answer posted back carries both. */
  sandboxes: Sandbox[]
  answerMessageId?: string
  /** The tool call that made it. Older records have none. */
  callId?: string
}

export type Ending = Pick<Ask, 'note' | 'partial'> &
  ({ state: 'done' } | { state: 'timeout' | 'error' | 'interrupted'; error: ErrorCode; note: string })

/** One question on its way to one target. */
export interface Errand {
  ask: Ask
  asker: Agent
  question: string
  context: string
  /** Records progress. It does nothing once the ask has settled. */
  update(change: Partial<Ask>): void
}

export function failure(error: ErrorCode, note: string): Ending {
  return { state: 'error', error, note }
}

export function interruption(error: ErrorCode, note: string): Ending {
  return { state: 'interrupted', error, note }
}

/** Text that crosses from one provider to another has its credentials masked. Otherwise it stays exact. */
export function maskerBetween(asker: Agent, targetProvider: string | undefined): (text: string) => string {
  return currentRoute(asker.session)?.provider === targetProvider ? (text) => text : maskSecrets
}

export function viewOfAsk(ask: Ask): AskView {
  const { pid: _pid, deadline: _deadline, sandboxes: _sandboxes, answerMessageId: _id, callId: _callId, ...view } = ask
  return view
}
