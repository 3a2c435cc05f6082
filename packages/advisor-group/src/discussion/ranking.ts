import { hash } from 'node:crypto'
import type { Standing } from '../wire.ts'

export const RANKING = 'RANKING'
/** With fewer, each advisor would have one answer to put in order. */
export const FEWEST_RANKED = 3

const RANKING_LINE = new RegExp(String.raw`(?:${RANKING}|排名|排序)[*_\s]*[:：]`, 'gi')
const LETTER = /(?<![A-Za-z])[A-J](?![A-Za-z])/g

export const letterOf = (position: number): string => String.fromCodePoint(65 + position)

/** The other advisors, in an order that is this voter's own and that a resume arrives at again. */
export function ballotOrder(runId: string, voter: string, advisors: string[]): string[] {
  const lot = (advisor: string) => hash('sha256', JSON.stringify([runId, voter, advisor]))
  return advisors.filter((advisor) => advisor !== voter).toSorted((a, b) => lot(a).localeCompare(lot(b)))
}

/** An answer without the names by which its author could be known. */
export function withoutNames(text: string, names: string[]): string {
  const patterns = names
    .filter((name) => name.trim().length > 1)
    .toSorted((a, b) => b.length - a.length)
    .map((name) => name.replaceAll(/[\\^$.*+?()[\]{}|]/g, String.raw`\$&`))
  if (patterns.length === 0) return text
  return text.replaceAll(new RegExp(`(?<![A-Za-z\\d])(?:${patterns.join('|')})(?![A-Za-z\\d])`, 'g'), '[an advisor]')
}

/** The advisors of `shown`, best first, or nothing if the reply does not put them in one order. The last may be implied. */
export function readBallot(reply: string, shown: string[]): string[] | undefined {
  const marker = [...reply.matchAll(RANKING_LINE)].at(-1)
  const lines = reply
    .slice(marker ? marker.index + marker[0].length : 0)
    .trim()
    .split('\n')
  const listed = lines.flatMap((line) => /^\s*\d+[.)、](.*)/.exec(line)?.[1]?.match(LETTER)?.[0] ?? [])
  const line = (marker ? lines[0] : lines.findLast((candidate) => /[A-J]\W*[>＞]\W*[A-J]/.test(candidate))) ?? ''
  // A tie, or an order from worst to best, is not what was asked for.
  if (/[=<＝＜]/.test(line)) return undefined
  const inLine = line.replace(/[(（].*?[)）]/g, '').match(LETTER) ?? []
  const letters = marker && listed.length > inLine.length ? listed : inLine

  const ranked = letters.flatMap((letter) => shown.filter((_advisor, position) => letterOf(position) === letter))
  const isOrder = ranked.length === letters.length && new Set(ranked).size === ranked.length
  return isOrder && ranked.length >= shown.length - 1 ? [...new Set([...ranked, ...shown])] : undefined
}

/** Best first, by mean rank. Equal means share a place. */
export function countRanks(ballots: string[][]): Standing[] {
  const counted = [...new Set(ballots.flat())].map((advisorId) => {
    const ranks = ballots.map((ballot) => ballot.indexOf(advisorId) + 1).filter((rank) => rank > 0)
    const mean = ranks.reduce((sum, rank) => sum + rank, 0) / ranks.length
    return { advisorId, ranks: ranks.toSorted((a, b) => a - b), mean }
  })
  return counted
    .map((standing) => ({ ...standing, place: 1 + counted.filter(({ mean }) => mean < standing.mean).length }))
    .toSorted((a, b) => a.place - b.place)
}
