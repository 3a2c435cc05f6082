import { wakeSession } from '@dsh-confer/core/host'
import { Id, RouteError, SessionQuery, valueOrRefuse } from '@dsh-confer/core/web'
import * as v from 'valibot'
import { admit } from '../consultation/admit.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import type { Skip } from '../consultation/skip.ts'
import type { Plugin } from '../plugin.ts'
import { CARD_TEXT } from '../text/card.ts'
import { runCommandLine } from '../tools/command.ts'

/** The buttons that start a consultation in a card that is already there. */
export function serveAsking(plugin: Plugin): void {
  const { routes, runs, runtime } = plugin
  const wake = async (sessionId: string) => valueOrRefuse(await wakeSession(runtime.ctx, sessionId, runtime.unloading))
  const starting = new Set<string>()

  /** Starting takes a moment, in which a second press would pay again. */
  async function once(key: string, start: () => Promise<boolean>) {
    if (starting.has(key)) return { started: false }
    starting.add(key)
    return { started: await start().finally(() => starting.delete(key)) }
  }

  // The new consultation takes the remembered one's place, and so its card.
  routes.post('afresh', SessionQuery, ({ sessionId }) =>
    once(sessionId, async () => {
      const [old] = runs.find({ consultationId: sessionId })
      if (!old?.remembered) return false
      const { id, calls, turn, question, context, attachments = [] } = old
      const agent = await wake(old.sessionId)
      const files = old.byCommand ? [] : attachments.filter(({ kind }) => kind === 'file').map(({ name }) => name)
      const changes = attachments.some(({ kind }) => kind === 'diff')
      const ask = { question, context, files, changes, fresh: true, ...old.chosen }
      const run = await admit(plugin, ask, {
        agent,
        callId: '',
        signal: runtime.unloading,
        byCommand: old.byCommand,
        byButton: true,
      })
      if ('reason' in run) throw refusalOf(run)
      await runs.remove([id])
      const inPlace = { ...run, calls, turn, consultationId: sessionId }
      return (await startDiscussion(plugin, inPlace, { agent, delivery: 'due' })) !== undefined
    }),
  )

  // For a command that found no advisors, once there are some.
  routes.post('ask', v.object({ sessionId: Id, callId: Id, line: v.string() }), ({ sessionId, callId, line }) =>
    once(callId, async () => {
      if (runs.find({ sessionId, callId }).length > 0) return false
      const result = await runCommandLine(plugin, line, {
        agent: await wake(sessionId),
        callId,
        signal: runtime.unloading,
      })
      if ('reason' in result) throw refusalOf(result)
      return result.kind === 'success'
    }),
  )
}

function refusalOf({ reason, message }: Skip): RouteError {
  const { en, zh }: Record<'en' | 'zh', Partial<Record<string, string>>> = CARD_TEXT
  return new RouteError(409, { en: en[reason] ?? message, zh: zh[reason] ?? message })
}
