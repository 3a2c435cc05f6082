import type { Agent } from '@deepseek-ai/dsh-agent'
import { eventsOf } from './log.ts'
import { injectedMessage } from './messages.ts'

/** The Web app shows no cards in a session that has had no Turn. This gives it an empty one, which calls no model. */
export function showSession(plugin: string, agent: Agent): void {
  const { session } = agent
  if (eventsOf(session).some(({ type }) => type === 'turn/start')) return
  const text = 'The user has asked for a second opinion. Its result will follow.'
  const opener = injectedMessage(session.header, { plugin, form: 'notice', summary: text, text })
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
