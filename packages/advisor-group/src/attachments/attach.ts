import type { Agent } from '@dsh-confer/core/host'
import { explain, withDeadline } from '@dsh-confer/core/outcome'
import type { Runtime } from '@dsh-confer/core/plugin'
import { maskSecrets } from '@dsh-confer/core/text'
import { numberedDiff, workingChanges, type ChangedFile } from '@dsh-confer/core/turn'
import type { Attachment } from '../wire.ts'
import { attachment, leftOut, NOTES } from './notes.ts'
import { readFile } from './read-file.ts'
import { looksLikeFile, mentionsIn, nameOf, parseReference } from './references.ts'

export const FILE_LIMIT = 50
const READ_TIMEOUT_MS = 60_000
const CHANGES = 'git diff'

export interface Wanted {
  files?: string[]
  changes?: boolean
  /** What the user typed. Each `@path` in it is read, also outside the workspace. */
  typed?: string
}

/** Reads and masks what a call asks to send. Whatever cannot be sent has a note in place of its text. */
export async function attach(runtime: Runtime, agent: Agent, wanted: Wanted, signal: AbortSignal) {
  const { files = [], typed = '' } = wanted
  const mentions = mentionsIn(typed)
  const attachments = new Map<string, Attachment>()
  for (const written of new Set([...files.filter((file) => file.trim()), ...mentions])) {
    const reference = parseReference(written)
    const byUser = mentions.includes(written)
    const limits = { timeoutMs: READ_TIMEOUT_MS, signals: [signal] }
    const read = await withDeadline(limits, (bounded) => readFile(agent, reference, { byUser, signal: bounded }))
    const file = read.ok ? read.value : leftOut('file', nameOf(reference), explain(read.failure))
    if (!byUser || file.note !== NOTES.missing || looksLikeFile(reference)) attachments.set(file.name, file)
  }
  return [...attachments.values(), ...(wanted.changes ? await attachChanges(runtime, agent, signal) : [])]
}

async function attachChanges({ ctx }: Runtime, { session }: Agent, signal: AbortSignal): Promise<Attachment[]> {
  const changes = await workingChanges(ctx, session, { signal })
  if (!changes.ok) return [leftOut('diff', CHANGES, explain(changes.failure))]
  const { source, files } = changes.value
  if (source === 'file-tools') return [leftOut('diff', CHANGES, NOTES.noGit), ...files.map(diffOf)]
  return files.length > 0 ? files.map(diffOf) : [leftOut('diff', CHANGES, NOTES.unchanged)]
}

function diffOf(file: ChangedFile): Attachment {
  const { path, oldPath, status, kind } = file
  if (kind !== 'text') return leftOut('diff', path, NOTES[kind])
  const heading = oldPath ? `${status} from ${oldPath}` : status
  return attachment('diff', path, maskSecrets(`${heading}\n${numberedDiff(file)}`.trimEnd()))
}
