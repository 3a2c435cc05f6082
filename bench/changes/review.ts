import { messageOf } from '@dsh-confer/core/outcome'
import { parseDiff, type ChangedFile } from '@dsh-confer/core/turn'
import { checkClaims } from '../../packages/deliberation/src/changes/findings.ts'
import { mergeFindings } from '../../packages/deliberation/src/changes/merge.ts'
import { reviewPrompt } from '../../packages/deliberation/src/changes/prompt.ts'
import { readClaims } from '../../packages/deliberation/src/changes/read-claims.ts'
import { splitChange } from '../../packages/deliberation/src/changes/split.ts'
import type { LineFinding } from '../../packages/deliberation/src/changes/types.ts'
import type { Ask } from '../ask.ts'

export interface PatchReview {
  findings: LineFinding[]
  /** Why the patch was not reviewed. */
  unchecked?: string
}

/** One branch's review, as the plugin makes it, but with no tools and no files to read. */
export async function reviewPatch(
  { request, patch }: { request: string; patch: string },
  ask: Ask,
): Promise<PatchReview> {
  let changed: ChangedFile[]
  try {
    changed = parseDiff(patch)
  } catch (error) {
    return { findings: [], unchecked: `The patch is malformed: ${messageOf(error)}` }
  }
  const [files] = splitChange(changed, { branches: 1, charsEach: Infinity }).shares
  if (!files) return { findings: [], unchecked: 'The patch changes no text file.' }

  const otherFiles = changed.filter((file) => !files.includes(file))
  const reply = await ask(reviewPrompt({ request, files, otherFiles }, []))
  const claims = reply.ok ? readClaims(reply.value) : reply
  if (!claims.ok) return { findings: [], unchecked: claims.failure.message }
  return { findings: mergeFindings(await checkClaims(claims.value, files, async () => undefined)) }
}
