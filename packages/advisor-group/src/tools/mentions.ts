import { eventsOf, injectedMessage, isFromHuman, isSubagent, runCommand, textOf } from '@dsh-confer/core/host'
import type { Agent, UserMessage } from '@dsh-confer/core/host'
import { messageOf } from '@dsh-confer/core/outcome'
import * as v from 'valibot'
import type { Plugin } from '../plugin.ts'
import { isRepeated, mentionsAdvisors, withoutMention } from '../screening/triggers.ts'
import type { SkipReason } from '../wire.ts'
import { ASK_ADVISORS } from './ask-advisors.ts'

const HINTS = {
  mention: `The user has asked for the advisor group. Call ${ASK_ADVISORS} with their question before you answer.`,
  repeated: `The user has sent the same message three times. If your answers have not helped, call ${ASK_ADVISORS}.`,
}

/** A call that was turned away for its own arguments has not done what the human asked. */
const Fumbled = v.object({
  reason: v.picklist<SkipReason[]>([
    'invalid-confidence',
    'missing-question',
    'missing-follow-up',
    'session-not-found',
    'no-matching-advisors',
    'too-many-advisors',
    'nothing-to-send',
    'content-too-large',
  ]),
})

/**
 * Acts on what the human types. A mention or a third asking gets the model a hint. A model that ignores a mention
 * has the consultation run for it before its Turn ends.
 */
export function watchMentions(plugin: Plugin): (() => void)[] {
  const { runtime, settings } = plugin
  const { ctx } = runtime
  const owed = new WeakMap<Agent, { turn: number; question: string }>()

  function hintFor(agent: Agent, turn: number, messages: UserMessage[]): keyof typeof HINTS | undefined {
    const typed = messages.filter(isFromHuman).map(({ content }) => textOf(content))
    const { enabled, advisors } = settings.get()
    if (typed.length === 0 || !enabled || isSubagent(agent.session.header)) return undefined
    const mention = typed.findLast(mentionsAdvisors)
    if (mention === undefined) {
      return advisors.length > 0 && isRepeated(eventsOf(agent.session), messages) ? 'repeated' : undefined
    }
    owed.set(agent, { turn, question: withoutMention(mention) || 'Is the last answer right?' })
    return 'mention'
  }

  return [
    ctx.on('agent/pre-step', async ({ agent, turn, messages }, next) => {
      const decision = await next()
      const hint = decision.kind === 'enter' && hintFor(agent, turn, messages)
      if (!hint) return decision
      const notice = { plugin: runtime.name, form: 'notice', summary: 'Advisor group', text: HINTS[hint] } as const
      return { ...decision, messages: [...decision.messages, injectedMessage(agent.session.header, notice)] }
    }),
    ctx.on('tools/result', ({ agent, name }, result) => {
      if (agent && name === ASK_ADVISORS && !result.isError && !v.is(Fumbled, result.value)) owed.delete(agent)
    }),
    ctx.on('agent/turn-stopping', async ({ agent, turn, signal }) => {
      const debt = owed.get(agent)
      owed.delete(agent)
      if (debt?.turn !== turn) return
      await consultByCommand(plugin, agent, debt.question, signal).catch((error: unknown) => {
        if (!signal.aborted) runtime.warn(`A mention did not start a consultation: ${messageOf(error)}`)
      })
    }),
  ]
}

/** Through the command, because that gives the consultation a card without a tool call. */
async function consultByCommand(
  { runtime, runs, outbox }: Plugin,
  agent: Agent,
  question: string,
  signal: AbortSignal,
) {
  const callId = await runCommand(runtime.ctx, agent, `/advisors ${question}`, signal)
  const [run] = callId ? runs.find({ sessionId: agent.id, callId }) : []
  if (!run) return
  const stop = () => void runs.stop(run.id)
  if (signal.aborted) stop()
  signal.addEventListener('abort', stop)
  const ended = (await runs.whenEnded(run.id)) ?? run
  // The user asked within a Turn, so its agent is owed even a remembered answer.
  if (ended.remembered) runs.save({ ...ended, delivery: 'due' })
  signal.removeEventListener('abort', stop)
  await outbox.send(agent.id)
}
