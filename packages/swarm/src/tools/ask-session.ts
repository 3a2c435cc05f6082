import type { Plugin } from '../plugin.ts'
import { nameOf, viewOf } from '../sessions/entry.ts'
import { isRefusal } from '../sessions/refusal.ts'
import { resolveTarget } from '../sessions/resolve.ts'
import type { Survey } from '../sessions/roster.ts'
import { proposeSessions, type Search } from '../suggest/candidates.ts'
import type { AskView } from '../wire.ts'
import { detachedNote, readRequest, surveyFor } from './arguments.ts'
import { swarmTool } from './define.ts'
import { proposalOf, unasked } from './proposal.ts'
import { refused, sessionRow, type ToolValue } from './value.ts'

const MAX_PHRASINGS = 4

export function askSessionTool(plugin: Plugin) {
  return swarmTool({
    name: 'ask_session',
    description:
      "Ask another of the user's sessions and get its answer. Use it when the user says to, or when another session " +
      'already worked on the matter. Without target, it asks nobody and returns the sessions likeliest to know.',
    parameters: {
      question: { type: 'string', required: true, description: 'Self-contained: it cannot see this conversation.' },
      target: { type: 'string', description: 'A role name, session id, title or directory.' },
      context: { type: 'string', description: 'Background it needs. With question, at most 32000 bytes.' },
      via: {
        type: 'string',
        enum: ['session', 'copy'],
        description:
          'copy: for what it already knows. Answers at once from its history, even while it is busy, and does not ' +
          'disturb it. session: when it must look at files or run tools. Wakes it and waits for its turn.',
      },
      detach: { type: 'boolean', description: 'Return at once with an askId, for a slow answer.' },
      waitMs: { type: 'integer', description: '1000 to 600000.' },
      questionEn: { type: 'string', description: 'The question in English, if it is not. Only for finding a target.' },
      phrasings: {
        type: 'array',
        items: { type: 'string' },
        description: `Without target: up to ${MAX_PHRASINGS} rewordings, also in the other language.`,
      },
    },
    async run(args, call) {
      const request = readRequest(plugin, args, call)
      if (isRefusal(request)) return refused(request)
      const target = args.target?.trim() ?? ''
      const survey = await surveyFor(plugin, [target], call.signal)
      if (isRefusal(survey)) return refused(survey)
      if (target === '') {
        const { questionEn, phrasings } = args
        return propose(plugin, survey, { ...request, questionEn: questionEn?.trim() || undefined, phrasings })
      }

      const found = resolveTarget(target, survey, call.agent.id)
      if (found.kind === 'refused') {
        return { ...refused(found.refusal), candidates: found.candidates?.map((entry) => sessionRow(viewOf(entry))) }
      }
      const targets = [{ id: found.session.id, name: nameOf(found.session) }]
      const sent = await plugin.dispatcher.send({ ...request, targets, mode: 'all' })
      if (isRefusal(sent)) return refused(sent)
      const [ask] = sent.asks
      const { error, message } = sent.skipped[0] ?? {}
      return ask ? valueOf(plugin, ask) : { ok: false, error, message }
    },
  })
}

function valueOf(plugin: Plugin, ask: AskView) {
  const isWaiting = ask.state === 'waiting'
  return { ...ask, ok: isWaiting || ask.state === 'done', note: isWaiting ? detachedNote(plugin) : (ask.note ?? '') }
}

async function propose(plugin: Plugin, survey: Survey, search: Search): Promise<ToolValue> {
  if (!plugin.settings.get().routingEnabled) return unasked('Give a target: list_sessions shows the sessions.')

  const given = search.phrasings?.filter((phrasing) => phrasing.trim() !== '') ?? []
  const phrasings = given.slice(0, MAX_PHRASINGS)
  const ranking = await proposeSessions(plugin, survey, { ...search, phrasings })
  const notes = [
    ranking.caveat,
    given.length > MAX_PHRASINGS && `Only the first ${MAX_PHRASINGS} phrasings were searched.`,
    given.length === 0 && 'If none fits but one should know, try again with phrasings.',
  ]
  return { ...proposalOf(ranking), note: notes.filter(Boolean).join(' ') || undefined }
}
