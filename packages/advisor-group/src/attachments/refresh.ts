import type { Agent } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Attachment } from '../wire.ts'
import { attach } from './attach.ts'
import { NOTES } from './notes.ts'

/**
 * Attachments with each file as it is now. One that has not changed keeps its bytes, and so a provider's cache. A diff
 * stays as it was, and so does a file outside the workspace, which is read only when the user types its path.
 */
export async function refresh(
  runtime: Runtime,
  agent: Agent,
  sent: Attachment[],
  signal: AbortSignal,
): Promise<Attachment[]> {
  const files = sent.filter(({ kind }) => kind === 'file').map(({ name }) => name)
  const current = await attach(runtime, agent, { files }, signal)
  return sent.map((before) => {
    const now = current.find(({ kind, name }) => kind === before.kind && name === before.name)
    return !now || now.digest === before.digest || now.note === NOTES.outside ? before : { ...now, changed: true }
  })
}
