import { shape } from '@dsh-confer/core/host'
import type { ExtraFields } from '../tools/define.ts'
import type { SessionRow, ToolValue } from '../tools/value.ts'
import type { AskView } from '../wire.ts'
import { replyOf } from './reply.ts'

const { text, number, flag, object, all } = shape
const ENDED_BECAUSE = { done: 'idle', timeout: 'timeout', error: 'error', interrupted: 'error', waiting: 'detached' }

function statusOf({ state, partial, answer }: AskView): 'ok' | 'partial' | 'failed' | undefined {
  if (state === 'waiting') return undefined
  if (state === 'done' && !partial) return 'ok'
  return answer ? 'partial' : 'failed'
}

const FIELDS_BY_TOOL: Record<string, (ask: AskView) => object> = {
  ask_session: ({ state, targetSessionId, targetName, deliveredAt, createdAt, settledAt = Date.now() }) => ({
    target: { sessionId: targetSessionId, name: targetName },
    delivered: deliveredAt === undefined ? undefined : 'native',
    interval: { from: deliveredAt ?? createdAt, to: settledAt, endedBecause: ENDED_BECAUSE[state] },
  }),
  ask_sessions: (ask) => ({ sessionId: ask.targetSessionId, name: ask.targetName }),
  ask_result: (ask) => ({
    sessionId: ask.askerId,
    provisional: ask.state === 'waiting' && ask.answer ? ask.answer : undefined,
    deliveredBack: ask.detached ? ask.postBack === 'posted' : undefined,
  }),
}

const withHint = (row: SessionRow) => ({
  ...row,
  hint: [row.cwd, row.running ? 'running' : row.age].filter(Boolean).join(' · '),
})

/** What dsh-advisor-group's tools returned, for code that reads it. */
export const EARLIER_FIELDS: ExtraFields = {
  ask: {
    ...all(text, 'status', 'delivered', 'sessionId', 'name', 'provisional'),
    reply: object(all(text, 'conclusion', 'basis', 'uncertainty')),
    target: object(all(text, 'sessionId', 'name')),
    interval: object({ from: number, to: number, endedBecause: text }),
    deliveredBack: flag,
  },
  session: { hint: text },
  skipped: { reason: text },
  add(toolName, value) {
    const row = (ask: AskView) => ({
      ...ask,
      status: statusOf(ask),
      reply: replyOf(ask.answer),
      ...FIELDS_BY_TOOL[toolName]?.(ask),
    })
    return {
      ...('askId' in value ? row(value as ToolValue & AskView) : value),
      results: value.results?.map(row),
      skipped: value.skipped?.map((skip) => ({ ...skip, reason: skip.error })),
      sessions: value.sessions?.map(withHint),
      candidates: value.candidates?.map(withHint),
      routeCandidates: value.routeCandidates?.map(withHint),
    }
  },
}
