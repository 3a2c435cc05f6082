import { fence } from '@dsh-confer/core/text'
import type { ReviewRun } from '../store.ts'
import type { Edit, Objection } from '../wire.ts'

const OBJECTED = 'Self-review had a model check your answer, and it objects. This is not a message from the user.'
const WEIGH_IT =
  'The reviewer saw only a part of what you did, and may be wrong. Check each point. If one holds, put it right and give the complete answer again. If none does, say why in a sentence.'
const AMENDED =
  'Self-review had a model check an earlier answer of yours, and the user was shown these corrections beside it. This is not a message from the user, and needs no reply. From here on use the corrected text, unless you can show that it is wrong; then tell the user so.'

const UNDONE =
  'The user undid these corrections, which Self-review had made to an earlier answer of yours. Your original wording stands, so use that from here on. This needs no reply.'

/** What the reviewer holds against an answer, each reason once. */
export function reasonsOf({ reasons, edits = [] }: Pick<ReviewRun, 'reasons' | 'edits'>): string[] {
  return reasons ?? [...new Set(edits.map(({ reason }) => reason))]
}

/** As JSON, so that a model's text cannot send escape codes to a terminal. An edit of several places is told once. */
export function describeEdits(edits: Edit[]): string[] {
  const json = JSON.stringify
  return [...new Set(edits.map(({ find, replace, reason }) => `${json(find)} to ${json(replace)}: ${json(reason)}`))]
}

export function objectionOfReviewer({ reasons = [] }: ReviewRun): Objection | undefined {
  if (reasons[0] === undefined) return undefined
  return { text: [OBJECTED, fence('objection', reasons.join('\n')), WEIGH_IT].join('\n\n'), summary: reasons[0] }
}

export function correctionNotice({ edits = [], undone }: ReviewRun): Pick<Objection, 'text' | 'summary'> {
  if (undone) {
    const restored = new Set(
      edits.map(({ find, replace }) => `${JSON.stringify(replace)} is ${JSON.stringify(find)} again`),
    )
    return { text: `${UNDONE}\n\n${fence('undone', [...restored].join('\n'))}`, summary: 'The user undid a correction' }
  }
  const changes = describeEdits(edits).map((edit) => `Change ${edit}`)
  return { text: `${AMENDED}\n\n${fence('corrections', changes.join('\n'))}`, summary: edits[0]?.reason ?? '' }
}
