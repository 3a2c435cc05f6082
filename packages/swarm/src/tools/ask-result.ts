import { clip } from '@dsh-confer/core/text'
import type { Ask } from '../asks/ask.ts'
import { reportWithQuestion } from '../asks/wording.ts'
import { isRefusal, refusal } from '../refusal.ts'
import type { Swarm } from '../swarm.ts'
import type { Refusal } from '../wire.ts'
import { swarmTool, type Call } from './define.ts'
import { surveyFor } from './order.ts'
import { askRow, refused, type ToolValue } from './value.ts'

const LISTED = 20
const LISTED_TEXT_LIMIT = 500
const ID_LIMIT = 200

export const TOO_LATE = refusal('not-withdrawable', 'Only a queued question can be withdrawn, and this one is not.')

export function askResultTool(swarm: Swarm) {
  return swarmTool(swarm, {
    name: 'ask_result',
    description: `Read the state and answer of an earlier ask. Without askId, list this session's latest ${LISTED}.`,
    parameters: {
      askId: { type: 'string' },
      withdraw: { type: 'boolean', description: 'Take the question back, if it is still queued.' },
    },
    describeAsk: reportWithQuestion,
    async run({ askId = '', withdraw = false }, call) {
      if (askId.length > ID_LIMIT) return refused(refusal('invalid-argument', `askId may have ${ID_LIMIT} characters.`))
      if (askId.trim() !== '') return readOne(swarm, { askId: askId.trim(), withdraw }, call)
      if (withdraw) return refused(refusal('invalid-argument', 'withdraw needs an askId.'))

      const asks = swarm.book.find('askerId', call.agent.id, LISTED).toReversed()
      const results = asks.map((ask) =>
        resultRow({
          ...ask,
          question: clip(ask.question, LISTED_TEXT_LIMIT),
          answer: clip(ask.answer, LISTED_TEXT_LIMIT),
        }),
      )
      const note = asks.length > 0 ? 'Give an askId to read a whole answer.' : 'This session has no asks on record.'
      return { ok: true, count: results.length, results, note }
    },
  })
}

async function readOne(swarm: Swarm, args: { askId: string; withdraw: boolean }, call: Call): Promise<ToolValue> {
  const ask = swarm.book.get(args.askId)
  if (!ask) {
    const hours = swarm.settings.get().resultTtlHours
    return refused(refusal('ask-not-found', `There is no such ask. Results are kept for ${hours} hours.`))
  }
  const hidden = await whyHidden(swarm, ask, call)
  if (hidden) return refused(hidden)
  if (args.withdraw && ask.askerId !== call.agent.id) {
    return refused(refusal('not-withdrawable', 'Only the session that asked can withdraw a question.'))
  }
  const tooLate = args.withdraw && !(await swarm.desk.withdraw(ask.askId))
  const results = [resultRow(swarm.book.get(ask.askId) ?? ask)]
  const note = ask.parentAskId && `It was asked in the course of ${ask.parentAskId}.`
  return { ok: !tooLate, ...(tooLate && TOO_LATE), count: 1, results, note }
}

/** A third session may read an ask, to walk a chain through `parentAskId`, unless a private session was part of it. */
async function whyHidden(swarm: Swarm, ask: Ask, { agent, signal }: Call): Promise<Refusal | undefined> {
  const parties = [ask.askerId, ask.targetSessionId]
  if (parties.includes(agent.id)) return undefined
  const survey = await surveyFor(swarm, parties, signal)
  if (isRefusal(survey)) return survey
  const isPrivate = survey.entries.some(({ id, excluded }) => excluded && parties.includes(id))
  return isPrivate
    ? refusal('swarm-excluded', 'That ask involves a session that the user has made private.')
    : undefined
}

function resultRow(ask: Ask) {
  return {
    ...askRow(ask),
    sessionId: ask.askerId,
    provisional: ask.state === 'waiting' && ask.answer ? ask.answer : undefined,
    deliveredBack: ask.detached ? ask.postBack === 'posted' : undefined,
  }
}
