import type { Sent } from '../asks/dispatcher.ts'
import type { Plugin } from '../plugin.ts'
import { nameOf, viewOf, type SessionEntry } from '../sessions/entry.ts'
import { isRefusal, refusal } from '../sessions/refusal.ts'
import { resolveTarget } from '../sessions/resolve.ts'
import type { Survey } from '../sessions/roster.ts'
import { detachedNote, readRequest, surveyFor } from './arguments.ts'
import { swarmTool } from './define.ts'
import { refused, sessionRow } from './value.ts'

const MAX_TARGETS = 8

export function askSessionsTool(plugin: Plugin) {
  return swarmTool({
    name: 'ask_sessions',
    description: 'Ask several named sessions one question at once. Arguments are as in ask_session.',
    parameters: {
      targets: { type: 'array', items: { type: 'string' }, required: true, description: `1 to ${MAX_TARGETS}.` },
      question: { type: 'string', required: true },
      context: { type: 'string' },
      mode: { type: 'string', enum: ['all', 'any'], description: 'all (default), or any: the first answer is enough.' },
      via: { type: 'string', enum: ['session', 'copy'] },
      detach: { type: 'boolean' },
      waitMs: { type: 'integer' },
    },
    async run(args, call) {
      if (args.targets.length === 0 || args.targets.length > MAX_TARGETS) {
        return refused(refusal('invalid-argument', `targets must name 1 to ${MAX_TARGETS} sessions.`))
      }
      const request = readRequest(plugin, args, call)
      if (isRefusal(request)) return refused(request)
      const survey = await surveyFor(plugin, args.targets, call.signal)
      if (isRefusal(survey)) return refused(survey)

      const { targets, unresolved, candidates } = resolveAll(args.targets, survey, call.agent.id)
      const sent = await plugin.dispatcher.send({ ...request, targets, mode: args.mode ?? 'all' })
      if (isRefusal(sent)) return refused(sent)

      const { asks } = sent
      const pending = asks.some(({ state }) => state === 'waiting')
      const pendingNote = request.detach ? detachedNote(plugin) : 'ask_result can read the other answers later.'
      return {
        ok: pending || asks.some(({ state }) => state === 'done'),
        count: asks.length,
        results: asks,
        skipped: [...unresolved, ...sent.skipped],
        candidates: candidates.length > 0 ? candidates.map((entry) => sessionRow(viewOf(entry))) : undefined,
        note: pending ? pendingNote : undefined,
      }
    },
  })
}

/** Two names for one session make one ask. */
function resolveAll(names: string[], survey: Survey, askerId: string) {
  const targets = new Map<string, { id: string; name: string }>()
  const unresolved: Sent['skipped'] = []
  const candidates = new Set<SessionEntry>()
  for (const target of new Set(names)) {
    const found = resolveTarget(target, survey, askerId)
    if (found.kind === 'one') {
      targets.set(found.session.id, { id: found.session.id, name: nameOf(found.session) })
      continue
    }
    unresolved.push({ target, ...found.refusal })
    for (const candidate of found.candidates ?? []) candidates.add(candidate)
  }
  return { targets: [...targets.values()], unresolved, candidates: [...candidates] }
}
