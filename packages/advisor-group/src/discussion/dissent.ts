import type { AdvisorRun } from '../wire.ts'

const DISSENT_SECTION = /^#+\s*(?:Dissent|分歧)[^\n]*\n([^]*?)(?=^#+\s|(?![^]))/im
const LIST_MARKS = /^(?:[\s*_>•-]|\d+[.)、])*/

/** How many advisors begin a line under the synthesis's "Dissent" heading, where the driver is asked to list them. */
export function countDissenters({ seats, messages }: Pick<AdvisorRun, 'seats' | 'messages'>): number {
  const synthesis = messages.findLast(({ kind, state }) => kind === 'synthesis' && state === 'done')
  const lines = DISSENT_SECTION.exec(synthesis?.text ?? '')?.[1]?.split('\n') ?? []
  // The longest first, so that "Ada Two" is not taken for "Ada".
  const names = seats.map(({ name }) => name).toSorted((a, b) => b.length - a.length)
  const named = lines.flatMap((line) => {
    const words = line.replace(LIST_MARKS, '')
    return names.find((name) => words.startsWith(name) && !/^[a-z\d]/i.test(words.slice(name.length))) ?? []
  })
  return new Set(named).size
}
