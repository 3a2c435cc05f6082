import { clip } from '../text/index.ts'
import type { Part } from './parts.ts'

/** Below this a shortened text says nothing. */
const SHORTEST = 200

export function shortened(part: Part, limit: number): Part {
  if (part.text.length <= limit) return part
  return { ...part, text: clip(part.text, limit), whole: part.whole ?? part.text }
}

/**
 * Saves `excess` characters by cutting the largest tool results down to one common length. If that is not enough,
 * calls and context are cut too. What the user asked never is. Undefined if it cannot be done.
 */
export function condenseText(parts: Part[], excess: number): Part[] | undefined {
  const tiers = [
    (part: Part) => part.tag === 'tool-result',
    (part: Part) => part.tag !== 'user' && part.tag !== 'question',
  ]
  for (const mayCut of tiers) {
    const lengths = parts.filter(mayCut).map(({ text }) => text.length)
    const limit = commonLimit(lengths, excess)
    if (limit !== undefined) return parts.map((part) => (mayCut(part) ? shortened(part, limit) : part))
  }
  return undefined
}

/** The greatest length that saves `excess` when every longer text is cut to it. */
function commonLimit(lengths: number[], excess: number): number | undefined {
  const longestFirst = lengths.toSorted((a, b) => b - a)
  let total = 0
  for (const [index, length] of longestFirst.entries()) {
    total += length
    const limit = Math.floor((total - excess) / (index + 1))
    if (limit >= Math.max(SHORTEST, longestFirst[index + 1] ?? 0)) return limit
  }
  return undefined
}

/** Drops the `excess` oldest images of tool results. */
export function condenseImages(parts: Part[], excess: number): Part[] {
  let owed = excess
  return parts.map((part) => {
    const dropped = part.tag === 'tool-result' ? Math.min(owed, part.images.length) : 0
    owed -= dropped
    return withoutImages(part, dropped)
  })
}

export function withoutImages(part: Part, count = part.images.length): Part {
  if (count === 0) return part
  return { ...part, images: part.images.slice(count), attributes: { ...part.attributes, 'images-left-out': count } }
}
