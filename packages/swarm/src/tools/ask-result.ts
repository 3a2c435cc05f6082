import { clip } from '@dsh-confer/core/text'
import { viewOfAsk, type Ask } from '../asks/ask.ts'
import { reportWithQuestion } from '../asks/wording.ts'
import type { Plugin } from '../plugin.ts'
import { partiesOf } from '../privacy/parties.ts'
import { isRefusal, refusal } from '../sessions/refusal.ts'
import type { Refusal } from '../wire.ts'
import { surveyFor } from './arguments.ts'
import { swarmTool, type Call } from './define.ts'
import { refused, type ToolValue } from './value.ts'

const LISTED = 20
const LISTED_TEXT_LIMIT = 500
const ID_LIMIT = 200
const HOUR_MS = 3_600_000

export const TOO_LATE = refusal('not-withdrawable', 'Only a queued question can be withdrawn, and this one is not.')

export function askResultTool(plugin: Plugin) {
  return swarmTool({
    name: 'ask_result',
    description: `Read the state and answer of an earlier ask. Without askId, list this session's latest ${LISTED}.`,
    parameters: {
      askId: { type: 'string' },
      withdraw: { type: 'boolean', description: 'Take the question back, if it is still queued.' },
    },
    describeAsk: reportWithQuestion,
    isConcurrencySafe: ({ withdraw }) => !withdraw,
    async run({ askId = '', withdraw = false }, call) {
      if (askId.length > ID_LIMIT) return refused(refusal('invalid-argument', `askId may have ${ID_LIMIT} characters.`))
      if (askId.trim() !== '') return readOne(plugin, { askId: askId.trim(), withdraw }, call)
      if (withdraw) return refused(refusal('invalid-argument', 'withdraw needs an askId.'))

      const asks = plugin.runs
        .find({ sessionId: call.agent.id }, { limit: LISTED })
        .filter((ask) => isReadable(plugin, ask))
      const results = asks.toReversed().map((ask) => ({
        ...viewOfAsk(ask),
        question: clip(ask.question, LISTED_TEXT_LIMIT),
        answer: clip(ask.answer, LISTED_TEXT_LIMIT),
      }))
      const note = asks.length > 0 ? 'Give an askId to read a whole answer.' : 'This session has no asks on record.'
      return { ok: true, count: results.length, results, note }
    },
  })
}

const isReadable = ({ settings }: Plugin, { lastAt }: Ask) =>
  Date.now() - lastAt <= settings.get().resultTtlHours * HOUR_MS

async function readOne(plugin: Plugin, args: { askId: string; withdraw: boolean }, call: Call): Promise<ToolValue> {
  const ask = plugin.runs.get(args.askId)
  if (!ask || !isReadable(plugin, ask)) {
    const hours = plugin.settings.get().resultTtlHours
    return refused(refusal('ask-not-found', `There is no such ask. Results can be read for ${hours} hours.`))
  }
  const hidden = await whyHidden(plugin, ask, call)
  if (hidden) return refused(hidden)
  if (args.withdraw && ask.sessionId !== call.agent.id) {
    return refused(refusal('not-withdrawable', 'Only the session that asked can withdraw a question.'))
  }
  const tooLate = args.withdraw && !(await plugin.dispatcher.withdraw(ask.id, 'asker'))
  const results = [viewOfAsk(ask)]
  const note = ask.parentAskId && `It was asked in the course of ${ask.parentAskId}.`
  return { ok: !tooLate, ...(tooLate && TOO_LATE), count: 1, results, note }
}

/** A third session may read an ask, to walk a chain through `parentAskId`, unless a private session was part of it. */
async function whyHidden(plugin: Plugin, ask: Ask, { agent, signal }: Call): Promise<Refusal | undefined> {
  if ([ask.sessionId, ask.targetSessionId].includes(agent.id)) return undefined
  const parties = partiesOf(plugin.runs, ask).filter((id) => id !== agent.id)
  // It marks those whose titles make them private.
  const survey = await surveyFor(plugin, parties, signal)
  if (isRefusal(survey)) return survey
  return parties.some((id) => plugin.roster.isExcluded({ id }))
    ? refusal('swarm-excluded', 'That ask involves a session that the user has made private.')
    : undefined
}
