import type { Message, Problem, RunView } from '../../wire.ts'
import type { Text } from './text.ts'

export function speakerOf({ kind, advisorId }: Message, { seats }: RunView, t: Text): string {
  if (kind === 'answer') return seats.find(({ id }) => id === advisorId)?.name ?? ''
  return t(kind === 'question' ? 'driver' : 'synthesis')
}

export function headCountText({ headCount, seats, agreedEarly }: RunView, t: Text): string {
  const names = headCount.silent.map(({ seat }) => seat.name).join(', ')
  const parts = [
    t('headCount', { answered: headCount.answered.length, asked: seats.length }),
    names && t('silent', { names }),
    agreedEarly && t('agreedEarly'),
  ]
  return parts.filter(Boolean).join(' · ')
}

/** The chat without thinking and tool output. */
export function asMarkdown(run: RunView, messages: Message[], t: Text, describe: (problem: Problem) => string): string {
  const blocks = messages.flatMap((message, index) => {
    const { kind, round, text, problem, state } = message
    const startsRound = kind !== 'synthesis' && round !== messages[index - 1]?.round
    return [
      startsRound && `## ${t('round', { round })}`,
      `${kind === 'synthesis' ? '##' : '###'} ${speakerOf(message, run, t)}`,
      text,
      problem && `> ${t(text ? 'truncated' : 'noAnswer')}: ${describe(problem)}`,
      state === 'stopped' && `> ${t('stoppedHere')}`,
    ]
  })
  return [`# ${t('title')}`, run.question, headCountText(run, t), ...blocks].filter(Boolean).join('\n\n')
}
