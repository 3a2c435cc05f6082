import { eventsOf, isHeadless, showSession, type CommandDefinition } from '@dsh-confer/core/host'
import { clip } from '@dsh-confer/core/text'
import { stepsNewestFirst, type Step } from '@dsh-confer/core/turn'
import { admit } from '../consultation/admit.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import { reportOf } from '../discussion/report.ts'
import type { Plugin } from '../plugin.ts'

const RECENT_TURNS = 2
const STEPS_READ = 100
const MESSAGE_LIMIT = 3000

/** `/advisors <question>` consults at once. It returns while the advisors talk, and the Primary then gets the report. */
export function advisorsCommand(plugin: Plugin): CommandDefinition {
  return {
    name: 'advisors',
    description: 'Ask the advisor group a question',
    input: { hint: '<question>' },
    async handler({ agent, commandId, rawInput: question, signal }) {
      if (!question.trim()) return { kind: 'error', text: 'Write a question after /advisors.' }
      const { session } = agent
      const context = recentConversation(stepsNewestFirst(eventsOf(session)))
      const admitted = await admit(
        plugin,
        { question, context },
        { session, callId: commandId, signal, byCommand: true },
      )
      if ('reason' in admitted)
        return { kind: 'error', text: `Not consulted (${admitted.reason}). ${admitted.message}` }
      if (isHeadless(plugin.runtime.ctx)) {
        const run = await (await startDiscussion(plugin, admitted, { agent, signal }))?.ended
        return { kind: run?.state === 'done' ? 'success' : 'error', text: reportOf(run ?? admitted) }
      }
      showSession(plugin.runtime.name, agent)
      await startDiscussion(plugin, admitted, { agent, delivery: 'due' })
      return { kind: 'success', text: `Asked ${admitted.seats.map(({ name }) => name).join(', ')}.` }
    },
  }
}

/** No model writes a context for a command, and "is that right?" means nothing without one. */
function recentConversation(steps: Iterable<Step>): string {
  const turns = new Map<number, { asked: string; answered: string }>()
  let read = 0
  for (const { turn, inputs, prose } of steps) {
    if (++read > STEPS_READ || (!turns.has(turn) && turns.size === RECENT_TURNS)) break
    const later = turns.get(turn)
    const asked = inputs.filter(({ fromHuman }) => fromHuman).map(({ text }) => text)
    turns.set(turn, { asked: [...asked, later?.asked ?? ''].join('\n').trim(), answered: later?.answered || prose })
  }
  const said = (who: string, text: string) => (text ? [`${who}: ${clip(text, MESSAGE_LIMIT)}`] : [])
  return [...turns.values()]
    .toReversed()
    .flatMap(({ asked, answered }) => [...said('User', asked), ...said('Agent', answered)])
    .join('\n\n')
}
