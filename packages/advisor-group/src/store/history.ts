import type { Outcome } from '@dsh-confer/core/outcome'
import type { Store } from '@dsh-confer/core/store'

const QUESTIONS_COMPARED = 500
const WORDS_SEARCHED = 8

/** The first questions of a workspace's latest consultations, newest first. An index holds all that this reads. */
export function questionsIn(store: Store, workspace: string): { id: string; question: string }[] {
  const query = `SELECT id, body ->> 'question' AS question FROM runs
    WHERE body ->> 'workspace' = ? ORDER BY startedAt DESC LIMIT ${QUESTIONS_COMPARED}`
  const rows = store.read((database) => database.prepare(query).all(workspace))
  return (rows.ok ? rows.value : []).map(({ id, question }) => ({ id: String(id), question: String(question) }))
}

interface Search {
  /** Each word must be in the question, a file's name or something that was said. */
  words: string[]
  limit: number
  searches(sessionId: string): boolean
}

/** The ids of the consultations that match, the latest first. */
export function searchConsultations(store: Store, { words, limit, searches }: Search): Outcome<string[]> {
  // Bound by name, because Node 22.19 cannot bind numbered parameters.
  const wanted = words.slice(0, WORDS_SEARCHED).map((word, index) => [`:word${index}`, word] as const)
  const holds = `(instr(lower(body ->> 'question'), lower(:word))
    OR EXISTS (SELECT 1 FROM json_each(body, '$.messages') WHERE instr(lower(value ->> 'text'), lower(:word)))
    OR EXISTS (SELECT 1 FROM json_each(body, '$.attachments') WHERE instr(lower(value ->> 'name'), lower(:word))))`
  const tests = wanted.map(([name]) => holds.replaceAll(':word', name))
  const query = `SELECT sessionId, body ->> 'consultationId' AS id FROM runs
    WHERE ${["body ->> 'remembered' IS NULL", ...tests].join(' AND ')} ORDER BY lastAt DESC`
  return store.read((database) => {
    const ids = new Set<string>()
    for (const { id, sessionId } of database.prepare(query).iterate(Object.fromEntries(wanted))) {
      if (wanted.length === 0 || searches(String(sessionId))) ids.add(String(id))
      if (ids.size === limit) break
    }
    return [...ids]
  })
}
