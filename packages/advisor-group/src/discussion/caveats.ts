import { fence } from '@dsh-confer/core/text'
import type { AdvisorRun, Seat } from '../wire.ts'
import { headCountOf } from './head-count.ts'
import { countRanks, FEWEST_RANKED } from './ranking.ts'

export function nameOf({ seats }: AdvisorRun, advisorId: string | undefined): string {
  return seats.find(({ id }) => id === advisorId)?.name ?? ''
}

export function standingsOf({ messages }: AdvisorRun) {
  return countRanks(messages.flatMap(({ ranking }) => (ranking ? [ranking] : [])))
}

/** What code knows that the answers do not show. Both the driver and the Primary are told. */
export function caveatsOf(run: AdvisorRun): string[] {
  return [...voices(run), ...ranking(run), ...quotesNotFound(run)]
}

function voices(run: AdvisorRun): string[] {
  const { answered, dropped } = headCountOf(run)
  const names = (seats: Seat[]) => seats.map(({ name }) => name).join(', ')
  const left = answered.length - dropped.length
  return [
    answered.length === 1 &&
      run.seats.length > 1 &&
      `Only ${names(answered)} answered: this is one opinion, not an agreement.`,
    dropped.length > 0 &&
      `Only ${left} of ${run.seats.length} answered to the end. ${names(dropped.map(({ seat }) => seat))} dropped out, and did not reply to what was said later.`,
  ].filter((line) => line !== false)
}

function ranking(run: AdvisorRun): string[] {
  const ballots = run.messages.filter(({ kind }) => kind === 'ballot')
  if (ballots.length === 0) {
    const wasDue = run.blindRanking && run.state === 'done'
    return wasDue ? [`There was no blind ranking: it needs ${FEWEST_RANKED} first answers.`] : []
  }
  const counted = ballots.filter(({ ranking: order }) => order).length
  const places = standingsOf(run).map(
    ({ place, advisorId, mean }) => `${place}. ${nameOf(run, advisorId)} (mean rank ${Number(mean.toFixed(2))})`,
  )
  return [
    `Blind ranking of the first answers, from ${counted} of ${ballots.length} ballots: ${places.join(', ') || 'none'}.`,
  ]
}

function quotesNotFound(run: AdvisorRun): string[] {
  const receipts = run.messages.flatMap(({ advisorId, receipts: own = [] }) =>
    own.map((receipt) => ({ ...receipt, by: nameOf(run, advisorId) })),
  )
  if (receipts.length === 0) return []
  const missing = receipts.filter(({ foundIn }) => !foundIn)
  const count = `Quotes found in the files and tool results: ${receipts.length - missing.length} of ${receipts.length}.`
  const fences = new Set(missing.map(({ quote, by }) => fence('quote-not-found', quote, { by })))
  return [missing.length > 0 ? `${count} Do not rely on these, which are not there:` : count, ...fences]
}
