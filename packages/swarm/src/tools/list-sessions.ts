import type { Plugin } from '../plugin.ts'
import { fold, isListable, viewOf, type SessionEntry } from '../sessions/entry.ts'
import { isRefusal, refusal } from '../sessions/refusal.ts'
import type { Survey } from '../sessions/roster.ts'
import { surveyFor } from './arguments.ts'
import { swarmTool } from './define.ts'
import { refused, sessionRow } from './value.ts'

const DEFAULT_LIMIT = 30
const MAX_LIMIT = 50

export function listSessionsTool(plugin: Plugin) {
  return swarmTool({
    name: 'list_sessions',
    description: "List the user's other sessions, active ones first, to find one to ask. Wakes none.",
    parameters: {
      query: { type: 'string', description: 'Only those with this in their role, title or directory.' },
      limit: { type: 'integer', description: `1 to ${MAX_LIMIT}. Default ${DEFAULT_LIMIT}.` },
    },
    isConcurrencySafe: () => true,
    async run({ query = '', limit = DEFAULT_LIMIT }, { agent, signal }) {
      if (limit < 1 || limit > MAX_LIMIT) {
        return refused(refusal('invalid-argument', `limit must be from 1 to ${MAX_LIMIT}.`))
      }
      const survey = await surveyFor(plugin, [query], signal)
      if (isRefusal(survey)) return refused(survey)

      const { rosterIncludeSubagents } = plugin.settings.get()
      const found = survey.entries
        .filter((entry) => isListable(entry) && entry.id !== agent.id && (rosterIncludeSubagents || !entry.subagent))
        .filter((entry) => matches(entry, fold(query)))
      const sessions = found.slice(0, limit).map(rowOf)
      return { ok: true, count: sessions.length, sessions, note: noteOn(survey, found.length, sessions.length) }
    },
  })
}

function matches({ id, roleName, duty, title, cwd }: SessionEntry, query: string): boolean {
  return id === query || [roleName, duty, title, cwd].some((text = '') => fold(text).includes(query))
}

function rowOf(entry: SessionEntry) {
  const { subagent, title, messages } = entry
  return { ...sessionRow(viewOf(entry)), subagent, hasTitle: title !== undefined, sizeHint: `${messages} messages` }
}

function noteOn({ unread, unreadable }: Survey, found: number, shown: number): string | undefined {
  const notes = [
    found === 0 && 'No other session was found.',
    found > shown && `These are the ${shown} most recently active of ${found}. Use query to narrow them.`,
    unread > 0 && `${unread} more have yet to be read. Call again to see them.`,
    unreadable.length > 0 && `${unreadable.length} more have logs that the host cannot read.`,
  ]
  return notes.filter(Boolean).join(' ') || undefined
}
