import { findSessionFile, type Agent } from '@dsh-confer/core/host'
import { maskSecrets } from '@dsh-confer/core/text'
import { kindOf, LARGE_BYTES } from '@dsh-confer/core/turn'
import type { Localized } from '@dsh-confer/core/wire'
import { listsSavedKey } from '@dsh-confer/providers'
import type { Attachment } from '../wire.ts'
import { attachment, leftOut, NOTES } from './notes.ts'
import { nameOf, type FileReference } from './references.ts'

/** Rejects with the host's own words if the session may not read the file, or if it is not text. */
export async function readFile(
  agent: Agent,
  { path, range }: FileReference,
  { byUser, signal }: { byUser: boolean; signal: AbortSignal },
): Promise<Attachment> {
  const file = await findSessionFile(agent, path, signal)
  const name = nameOf({ path: file.path, range })
  const without = (note: Localized) => leftOut('file', name, note)
  if (!file.inWorkspace && !byUser) return without(NOTES.outside)
  if (!file.info) return without(NOTES.missing)
  if (file.info.type !== 'file') return without(NOTES.folder)
  if ([path, file.path].some((spelling) => kindOf(spelling, []) === 'secret')) return without(NOTES.secret)
  if ((file.info.size ?? 0) > LARGE_BYTES) return without(NOTES.large)

  const text = await file.read()
  if (listsSavedKey(text)) return without(NOTES.secret)
  if (text === '') return without(NOTES.empty)
  const lines = numberedLines(text, range)
  return lines ? attachment('file', name, lines) : without(NOTES.noLines)
}

/** Masked before the range is taken, since the middle of a key does not look like one. A mask may join lines. */
function numberedLines(text: string, { from, to = Infinity }: FileReference['range'] = { from: 1 }): string {
  const lines = text.replace(/\r?\n$/, '').split(/\r?\n/)
  const masked = maskSecrets(lines.map((line, index) => `${index + 1}: ${line}`).join('\n'))
  const isWanted = (line: string) => Number.parseInt(line) >= from && Number.parseInt(line) <= to
  return masked.split('\n').filter(isWanted).join('\n')
}
