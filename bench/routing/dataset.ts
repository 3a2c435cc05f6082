import * as v from 'valibot'
import { parseJson, readText, UsageError } from '../cli.ts'

const Query = v.object({ text: v.string(), sessionId: v.string(), phrasings: v.optional(v.array(v.string())) })

const Dataset = v.object({
  sessions: v.array(
    v.object({
      id: v.string(),
      title: v.nullish(v.string(), ''),
      cwd: v.nullish(v.string(), ''),
      messages: v.array(v.object({ text: v.string() })),
    }),
  ),
  queries: v.pipe(v.array(Query), v.nonEmpty('There are no queries')),
})

export type Dataset = v.InferOutput<typeof Dataset>

export async function readDataset(path: string): Promise<Dataset> {
  const parsed = v.safeParse(Dataset, parseJson(await readText(path), path), { abortEarly: true })
  if (!parsed.success) {
    throw new UsageError(
      `${path} is not {sessions: [{id, title, cwd?, messages: [{text}]}], queries: [{text, sessionId}]}:\n` +
        v.summarize(parsed.issues),
    )
  }
  const ids = new Set<string>()
  for (const { id } of parsed.output.sessions) {
    if (ids.has(id)) throw new UsageError(`${path} has two sessions with the id "${id}"`)
    ids.add(id)
  }
  const stray = parsed.output.queries.find(({ sessionId }) => !ids.has(sessionId))
  if (stray) throw new UsageError(`${path} has a query for the session "${stray.sessionId}", but no such session`)
  return parsed.output
}
