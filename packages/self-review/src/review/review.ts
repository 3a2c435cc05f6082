import { paced, type Failure, type Outcome } from '@dsh-confer/core/outcome'
import { maskSecrets } from '@dsh-confer/core/text'
import type { Judgement } from '../release/checker.ts'
import type { Refusal, Unchecked } from '../wire.ts'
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

export type Review = Judgement | Unchecked

/** The whole review of one draft. It knows nothing of streams, sessions or the host. */
export async function review(subject: Subject, { digestChars, mask, ask }: ReviewOptions): Promise<Review> {
  const shown = mask ? await masked(subject) : subject
  const reply = await ask(reviewPrompt({ ...shown, evidence: digest(shown.evidence, shown.draft, digestChars) }))
  const verdict = reply.ok ? readVerdict(reply.value) : reply
  if (!verdict.ok) return uncheckedBy(verdict.failure)
  if (verdict.value.verdict === 'ok') return { state: 'ok' }
  if (verdict.value.verdict === 'wrong') return objection(verdict.value.reasons)

  const { edits } = verdict.value
  const applied = applyEdits(subject.draft, edits)
  if ('text' in applied) return { state: 'fix', ...applied }
  return objection(
    edits.map(({ reason }) => reason),
    applied.refusal,
  )
}

export function uncheckedBy({ cause, message, zh }: Failure): Unchecked {
  return { state: 'unchecked', cause, detail: message, detailZh: zh }
}

function objection(reasons: string[], refusal?: Refusal): Judgement {
  return { state: 'objection', reasons: [...new Set(reasons)], refusal }
}

/** Before any cut, since half of a key no longer looks like one. A Turn's output may run to megabytes. */
async function masked(subject: Subject): Promise<Subject> {
  const evidence: Evidence[] = []
  for await (const call of paced(subject.evidence)) {
    evidence.push({ ...call, arguments: maskSecrets(call.arguments), output: maskSecrets(call.output) })
  }
  return { ...subject, request: maskSecrets(subject.request), draft: maskSecrets(subject.draft), evidence }
}
