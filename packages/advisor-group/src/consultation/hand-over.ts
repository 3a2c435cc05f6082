import type { Context } from '@deepseek-ai/cordis'
import { eventsOf, injectedMessage, markOf, optionalService, toolResultOf, wakeSession } from '@dsh-confer/core/host'
import type { Message, SessionEvent } from '@dsh-confer/core/host'
import { withDeadline } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { fence, firstLine } from '@dsh-confer/core/text'
import { reportOf } from '../discussion/report.ts'
import type { Sitting } from '../wire.ts'

const FLUSH = { timeoutMs: 5000 }

/** Opens a Turn of the Primary with the report. The session's log, not our store, says whether that was done before. */
export async function postSynthesis(runtime: Runtime, sitting: Sitting): Promise<void> {
  const woken = await wakeSession(runtime.ctx, sitting.sessionId, runtime.unloading)
  if (!woken.ok) throw new Error(`The synthesis did not reach the agent. ${woken.failure.message}`)
  const { session } = woken.value
  if (wasPosted(eventsOf(session), sitting)) return

  const text = [
    'The advisor group has finished a consultation on this question:',
    fence('question', sitting.question),
    reportOf({ ...sitting, status: 'done' }),
    'Give the user your answer in the light of this advice.',
  ].join('\n\n')
  const summary = `Advisor group: ${sitting.question}`
  const data = { sitting: sitting.id, line: firstLine(sitting.messages.at(-1)?.text || sitting.question) }
  woken.value.followup(injectedMessage(session.header, { plugin: runtime.name, form: 'notice', summary, text, data }))
  // The log has to hold the message before the store says that it was sent.
  await withDeadline(FLUSH, async () => optionalService<Context['sessions']>(runtime.ctx, 'sessions')?.flush(session))
}

/** A crash or Stop can come between our last write and the host's, and the call then ends in an error. */
export function hasReachedPrimary(events: readonly SessionEvent[], sitting: Sitting): boolean {
  if (sitting.handedOver !== 'result') return sitting.handedOver === 'message'
  const call = sitting.calls.at(-1)
  const result = events
    .flatMap((event) => (event.type === 'tool/result' && event.time >= sitting.startedAt ? [event.data.message] : []))
    .map(toolResultOf)
    .findLast((candidate) => candidate?.callId === call?.id)
  return result?.isError !== true
}

function wasPosted(events: readonly SessionEvent[], { id }: Sitting): boolean {
  const isOurs = (message: Message) => markOf(message)?.data?.sitting === id
  return events.some((event) => {
    if (event.type === 'agent/inbox/spliced') return event.data.inserted.some(isOurs)
    return event.type === 'user/message' && isOurs(event.data)
  })
}
