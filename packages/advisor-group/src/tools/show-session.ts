import { eventsOf, injectedMessage, type Agent } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import { latestTurnNumber } from '@dsh-confer/core/turn'

/** The Web app shows no cards in a session that has had no Turn. This gives it an empty one, which calls no model. */
export function showSession(runtime: Runtime, agent: Agent): void {
  const { session } = agent
  if (latestTurnNumber(eventsOf(session)) > 0) return
  const text = 'The user has put a question to the advisor group. Its report will follow.'
  const opener = injectedMessage(session.header, { plugin: runtime.name, form: 'notice', summary: text, text })
  const stopListening = agent.ctx.on(
    'agent/pre-step',
    async ({ messages }, next) => {
      stopListening()
      return messages.every(({ id }) => id === opener.id) ? { kind: 'enter', messages: [] } : next()
    },
    { prepend: true },
  )
  agent.followup(opener)
}
