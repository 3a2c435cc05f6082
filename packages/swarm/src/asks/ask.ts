import type { Agent, Sandbox } from '@dsh-confer/core/host'
import type { Ending as RunEnding, RunReport } from '@dsh-confer/core/runs'
import type { Localized, Run } from '@dsh-confer/core/wire'
import type { AskFacts, AskView, ErrorCode } from '../wire.ts'

/** One question to one target. Its session is the asker. */
export interface Ask extends Run, AskFacts {
  failure?: { cause: ErrorCode; message: string; zh?: string }
  deadline: number
  /** The asker's authority when it asked, and then the target's. An answer posted back carries both. */
  sandboxes: Sandbox[]
  answerMessageId?: string
}

export type Ending = RunEnding<Ask>

/** An ask on its way, with all that is not stored of it. */
export interface OpenAsk {
  ask: Ask
  asker: Agent
  question: string
  context: string
  /** The caller named no way. */
  mayUseCopy: boolean
  /** Records progress. It does nothing once the ask has ended. */
  update(change: Partial<Ask>): void
}

/** The model reads the English too, so that may tell it what to try next. */
export const failure = (cause: ErrorCode, { en, zh }: Localized): Ending => ({
  state: 'failed',
  failure: { cause, message: en, zh },
})
export const noting = (note?: Localized) => ({ note: note?.en, noteZh: note?.zh })
export const stopped = (cause: ErrorCode, message: string): Ending => ({
  state: 'stopped',
  failure: { cause, message },
})

const HOST_STOPPED: Ask['failure'] = { cause: 'host-stopped', message: 'The host stopped before the answer came.' }
const STATES = {
  running: 'waiting',
  done: 'done',
  failed: 'error',
  stopped: 'interrupted',
  interrupted: 'interrupted',
} as const

export const reportOfAsk = ({ state, targetName, question, answer }: Ask): RunReport => ({
  subject: `${targetName}: ${question}`,
  advice: state === 'done' ? answer : undefined,
})

export function viewOfAsk(ask: Ask): AskView {
  const { id, sessionId, state, startedAt, lastAt, delivery, failure: cause, ...rest } = ask
  const {
    turn: _turn,
    calls: _calls,
    deadline: _deadline,
    sandboxes: _sandboxes,
    answerMessageId: _id,
    ...facts
  } = rest
  const why = cause ?? (state === 'interrupted' ? HOST_STOPPED : undefined)
  return {
    ...facts,
    askId: id,
    askerId: sessionId,
    state: why?.cause === 'timeout' ? 'timeout' : STATES[state],
    createdAt: startedAt,
    error: why?.cause,
    note: [ask.note, why?.message].filter(Boolean).join(' ') || undefined,
    noteZh: [ask.noteZh, why?.zh].filter(Boolean).join('') || undefined,
    ...(state !== 'running' && { settledAt: lastAt, postBack: delivery === 'delivered' ? 'posted' : delivery }),
  }
}
