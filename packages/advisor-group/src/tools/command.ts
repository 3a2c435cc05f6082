import {
  eventsOf,
  isHeadless,
  nameIfUntitled,
  showSession,
  type CommandDefinition,
  type CommandResult,
} from '@dsh-confer/core/host'
import { clip, maskSecrets } from '@dsh-confer/core/text'
import { stepsNewestFirst, type Step } from '@dsh-confer/core/turn'
import { admit } from '../consultation/admit.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import type { Caller } from '../consultation/request.ts'
import { skip, type Skip } from '../consultation/skip.ts'
import { createStarterPanel } from '../consultation/starter.ts'
import { isChinese } from '../discussion/prompts.ts'
import { idToContinue, reportOf } from '../discussion/report.ts'
import type { Plugin } from '../plugin.ts'
import { parseCommandLine } from './command-line.ts'

const RECENT_TURNS = 2
const STEPS_READ = 100
const MESSAGE_LIMIT = 3000

export function advisorsCommand(plugin: Plugin): CommandDefinition {
  return {
    name: 'advisors',
    description: 'Ask the advisor group a question',
    input: { hint: '[--changes] [--fresh] [--follow-up] <question, with @files>' },
    async handler({ agent, commandId, rawInput, signal }) {
      if (!isHeadless(plugin.runtime.ctx)) showSession(plugin.runtime.name, agent)
      const result = await runCommandLine(plugin, rawInput, { agent, callId: commandId, signal })
      return 'reason' in result
        ? { kind: 'error', text: `Not consulted (${result.reason}). ${result.message}` }
        : result
    },
  }
}

/** Consults at once. It returns while the advisors talk, and the Primary then gets the report. */
export async function runCommandLine(plugin: Plugin, line: string, caller: Caller): Promise<CommandResult | Skip> {
  const { agent } = caller
  const { options, question } = parseCommandLine(line)
  nameIfUntitled(plugin.runtime.ctx, agent.session, maskSecrets(question))
  if (options.has('starter') && (!question || plugin.settings.get().advisors.length === 0)) {
    const created = await createStarterPanel(plugin, isChinese(question) ? 'zh' : 'en')
    if (!created.ok) return { kind: 'error', text: created.failure.message }
    const panel = created.value.map(({ name, provider, model }) => `${name} (${provider}/${model})`)
    if (!question) return { kind: 'success', text: `The advisors are now ${panel.join(', ')}.` }
  }
  if (!question) return { kind: 'error', text: 'Write a question after /advisors.' }

  const [last] = plugin.runs.find({ sessionId: agent.id }, { limit: 1 })
  if (options.has('follow-up') && !last) return skip('nothing-to-follow')
  const ask =
    options.has('follow-up') && last
      ? { followUp: question, sessionId: idToContinue(last) }
      : {
          question,
          context: recentConversation(stepsNewestFirst(eventsOf(agent.session))),
          fresh: options.has('fresh'),
        }
  const run = await admit(plugin, { ...ask, changes: options.has('changes') }, { ...caller, byCommand: true })
  if ('reason' in run) return run

  // Headless prints the report. A remembered one costs no call at all, so it goes to the Primary only if the user sends it.
  const waits = run.remembered || isHeadless(plugin.runtime.ctx)
  const started = await startDiscussion(
    plugin,
    run,
    waits ? { agent, signal: caller.signal } : { agent, delivery: 'due' },
  )
  if (!started) return skip('session-running')
  if (!waits) return { kind: 'success', text: `Asked ${run.seats.map(({ name }) => name).join(', ')}.` }
  const ended = await started.ended
  return { kind: ended.state === 'done' ? 'success' : 'error', text: reportOf(ended) }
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
