import { useLanguage } from '@dsh-confer/ui'
import type { Message, Receipt, RunView, Seat } from '../../wire.ts'
import { useProblem, useText } from './text.ts'

const UNITS = [
  ['day', 86_400_000],
  ['hour', 3_600_000],
  ['minute', 60_000],
] as const

export const nameOf = ({ seats }: RunView, advisorId?: string) => seats.find(({ id }) => id === advisorId)?.name ?? ''
const namesOf = (seats: Pick<Seat, 'name'>[]) => seats.map(({ name }) => name).join(', ')

export type Facts = ReturnType<typeof useFacts>

/** What code knows about a run, in words. The card, its line and its Markdown all say the same. */
export function useFacts() {
  const t = useText()
  const language = useLanguage()
  const problem = useProblem()

  function ageOf(at: number): string {
    const [unit, length] = UNITS.find(([, size]) => Date.now() - at >= size) ?? UNITS[2]
    return new Intl.RelativeTimeFormat(language).format(-Math.max(1, Math.floor((Date.now() - at) / length)), unit)
  }

  const unseated = (run: RunView) =>
    (run.unseated ?? []).map(({ name, why }) => t(why, { name, limit: run.seats.length }))

  return {
    t,
    problem,
    speaker: ({ kind, advisorId }: Message, run: RunView) =>
      advisorId ? nameOf(run, advisorId) : t(kind === 'question' ? 'driver' : 'synthesis'),
    round: ({ kind, round }: Message) => (kind === 'ballot' ? t('ranking') : t('round', { round })),
    headCount(run: RunView): string {
      const { answered, silent, dropped } = run.headCount
      const parts = [
        t('headCount', { answered: answered.length, asked: run.seats.length }),
        silent.length > 0 && t('silent', { names: namesOf(silent.map(({ seat }) => seat)) }),
        dropped.length > 0 && t('dropped', { names: namesOf(dropped.map(({ seat }) => seat)) }),
        ...unseated(run),
        run.agreedEarly && t('agreedEarly'),
      ]
      return parts.filter(Boolean).join(' · ')
    },
    sentTo: ({ seats }: RunView) => t('sentTo', { names: namesOf(seats) }),
    file({ kind, name, lines, sent, note }: RunView['attachments'][number]): string {
      const what = note ? `${t(sent ? 'cut' : 'notSent')} ${note[language]}` : t(kind, { lines })
      return `${name} · ${what}`
    },
    receipt: ({ quote, foundIn }: Receipt) =>
      `${foundIn ? t('quoteFound', { source: foundIn }) : t('notFound')} ${quote}`,
    labels: ({ shown = [] }: Message, run: RunView) =>
      shown.map((id, position) => `${String.fromCharCode(65 + position)} = ${nameOf(run, id)}`).join(' · '),
    standings: (run: RunView) =>
      run.standings.map(({ place, advisorId, ranks, mean }) =>
        t('standing', { place, name: nameOf(run, advisorId), mean: Number(mean.toFixed(2)), ranks: ranks.join(', ') }),
      ),
    age: ({ precedent }: RunView) => (precedent ? ageOf(precedent.at) : ''),
    changed: ({ precedent }: RunView) =>
      precedent?.changed[0] && t('changedSince', { names: precedent.changed.join(', ') }),
  }
}
