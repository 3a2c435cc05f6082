import { clip, fence } from '@dsh-confer/core/text'
import type { AdvisorRun } from '../wire.ts'

const QUESTION_SHOWN = 300
const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

/** What the Primary is told of an earlier consultation: that this is its advice, or only that there is one. */
export function precedentLines({
  precedent,
  earlierId,
  remembered,
  startedAt,
  attachments = [],
  filesRead = [],
}: AdvisorRun): string[] {
  if (!precedent) return []
  const { at, question, changed, ratedWrong } = precedent
  const age = ageOf(startedAt - at)
  if (!remembered) {
    const why = ratedWrong ? 'gave advice that the user rated wrong' : 'had a like question, or other files or context'
    return [
      `A consultation ${age} (sessionId "${earlierId}") ${why}. This one is new.`,
      fence('earlier-question', clip(question, QUESTION_SHOWN)),
    ]
  }
  const files =
    changed.length > 0
      ? `Changed since, so the advice may no longer hold: ${changed.join(', ')}.`
      : 'Its files have not changed.'
  return [
    `Remembered: this question was asked ${age}, and no advisor was asked again.`,
    ...(attachments.length + filesRead.length > 0 ? [files] : []),
  ]
}

function ageOf(milliseconds: number): string {
  const [unit, length] = UNITS.find(([, size]) => milliseconds >= size) ?? []
  return unit && length
    ? new Intl.RelativeTimeFormat('en').format(-Math.floor(milliseconds / length), unit)
    : 'a moment ago'
}
