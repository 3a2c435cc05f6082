import { defineTool, shape, type ToolDefinition } from '@dsh-confer/core/host'
import { admit } from '../consultation/admit.ts'
import { startDiscussion } from '../consultation/discuss.ts'
import { LIMITS } from '../consultation/request.ts'
import { skip, type Skip } from '../consultation/skip.ts'
import { idToContinue, reportOf } from '../discussion/report.ts'
import type { Plugin } from '../plugin.ts'

export const ASK_ADVISORS = 'ask_advisors'

/** The same text whatever the settings say, so that editing them never costs the Primary its cache. */
const DESCRIPTION =
  'Consult a group of other models, and get a head count, their agreement, their dissent and a check that would ' +
  'settle it. Use it when the user writes @advisors or @顾问群, for high-risk or specialist questions, or when you ' +
  'are unsure. It is slow and costs several model calls, so not for routine work. Advisors cannot see this conversation.'

export function askAdvisorsTool(plugin: Plugin): ToolDefinition {
  const { text, flag, object } = shape
  return defineTool({
    name: ASK_ADVISORS,
    description: DESCRIPTION,
    parameters: {
      question: {
        type: 'string',
        description: `The whole question, in the user's language. At most ${LIMITS.question} characters.`,
      },
      context: { type: 'string', description: `Facts that they need. At most ${LIMITS.context} characters.` },
      files: {
        type: 'array',
        items: { type: 'string' },
        description: 'To send them, in place of pasting: path or path:10-40.',
      },
      changes: { type: 'boolean', description: 'Send them the uncommitted diff.' },
      fresh: { type: 'boolean', description: 'Ask even if an answer is remembered.' },
      confidence: { type: 'number', description: 'How sure you are of your own answer, from 0 to 1.' },
      advisorIds: { type: 'array', items: { type: 'string' }, description: 'Only if the user names advisors.' },
      style: {
        type: 'string',
        enum: ['relay', 'panel'],
        description: 'relay: each reads those before it. panel: all at once, independently. Omit for the default.',
      },
      questionEn: { type: 'string', description: 'A one-line English gist, if the question is not in English.' },
      sessionId: { type: 'string', description: 'From an earlier result, to continue that consultation.' },
      followUp: { type: 'string', description: 'With sessionId: the question for one more round.' },
    },
    output: {
      schema: object({
        sessionId: { ...text, required: true },
        advice: { ...text, required: true },
        remembered: flag,
        skipped: flag,
        reason: text,
      }),
      render: (_args, { advice, reason }) => [
        { type: 'text', text: reason ? `Not consulted (${reason}). ${advice}` : advice },
      ],
      presentationMeta: (_args, { advice: _advice, ...facts }) => facts,
    },
    async execute(args, { agent, callId, signal }) {
      if (!agent) throw new Error(`${ASK_ADVISORS} needs an agent to advise.`)
      const admitted = await admit(plugin, args, { agent, callId, signal })
      if ('reason' in admitted) return skipped(admitted)
      const run = await (await startDiscussion(plugin, admitted, { agent, signal }))?.ended
      if (!run) return skipped(skip('session-running'))
      return { sessionId: idToContinue(run), advice: reportOf(run), ...(run.remembered && { remembered: true }) }
    },
  })
}

function skipped({ reason, message }: Skip) {
  return { sessionId: '', advice: message, skipped: true, reason }
}
