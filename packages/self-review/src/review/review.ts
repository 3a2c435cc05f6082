import type { Failure, Outcome } from '@dsh-confer/core/outcome'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Edit, Unchecked } from '../wire.ts'
import { applyEdits } from './edits.ts'
import { digest, type Evidence } from './evidence.ts'
import { reviewPrompt, type Unseen } from './prompt.ts'
import { readVerdict } from './verdict.ts'

export interface Subject {
  request: string
  draft: string
  /** This Turn's tool calls, oldest first and uncut. */
  evidence: Evidence[]
  /** The checks and changes that code has read from them, with credentials masked. */
  facts?: string
  unseen: Unseen[]
}

export interface ReviewOptions {
  digestChars: number
  /** Hides credential-shaped text from the reviewer. Edits still apply to the draft as it was written. */
  mask: boolean
  /** One model call, which gives the text of a whole reply or the reason that there is none. */
  ask(prompt: string): Promise<Outcome<string>>
}

export type Review = { state: 'ok' } | { state: 'fix'; text: string; edits: Edit[] } | Unchecked

/** The whole review of one draft. It knows nothing of streams, sessions or the host. */
export async function review(subject: Subject, { digestChars, mask, ask }: ReviewOptions): Promise<Review> {
  const shown = mask ? masked(subject) : subject
  const reply = await ask(reviewPrompt({ ...shown, evidence: digest(shown.evidence, shown.draft, digestChars) }))
  const verdict = reply.ok ? readVerdict(reply.value) : reply
  if (!verdict.ok) return uncheckedBy(verdict.failure)
  if (verdict.value.verdict === 'ok') return { state: 'ok' }

  const applied = applyEdits(subject.draft, verdict.value.edits)
  return 'refusal' in applied
    ? { state: 'unchecked', cause: 'refused', detail: applied.refusal }
    : { state: 'fix', ...applied }
}

export function uncheckedBy({ cause, message, zh }: Failure): Unchecked {
  return { state: 'unchecked', cause, detail: message, detailZh: zh }
}

/** Before any cut, since half of a key no longer looks like one. */
function masked(subject: Subject): Subject {
  return {
    ...subject,
    request: maskSecrets(subject.request),
    draft: maskSecrets(subject.draft),
    evidence: subject.evidence.map((call) => ({
      ...call,
      arguments: maskSecrets(call.arguments),
      output: maskSecrets(call.output),
    })),
  }
}
