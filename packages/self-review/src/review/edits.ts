import { occurrences } from '@dsh-confer/core/text'
import type { Edit, Refusal } from '../wire.ts'
import { arguesFromAbsence } from './absence.ts'
import type { ProposedEdit } from './verdict.ts'

/** A shorter draft may be one sentence, and all of it may be wrong. */
const LONG_DRAFT = 400

/** What the prompt has in place of text that the reviewer may not see. */
const PLACEHOLDERS = ['[masked]', '[…']
/** What JSON makes of LaTeX such as `\boxed`, `\frac`, `\right` and `\neq` when its backslash is not doubled. */
const LOST_BACKSLASHES = ['\b', '\f', '\r', '\t', '\neq', '\nabla', '\notin']

/** Each place is stored and drawn, and a word that is wrong this often is hardly a slip. */
const PLACE_LIMIT = 50

type Applied = { text: string; edits: Edit[] } | { refusal: Refusal }

/** Applies all the edits or none. Everything outside them stays as it is, and no word or number is split. */
export function applyEdits(draft: string, proposed: ProposedEdit[]): Applied {
  const edits: Edit[] = []
  for (const edit of proposed) {
    const { find, replace, reason } = edit
    if (find === replace) continue
    const places = placesOf(draft, edit)
    const refusal = faultOfEdit(draft, edit, places)
    if (refusal) return { refusal }
    const isNew = (at: number) =>
      !edits.some((other) => other.at === at && other.find === find && other.replace === replace)
    edits.push(...places.filter(isNew).map((at) => ({ at, find, replace, reason })))
  }
  if (edits.length === 0) return { refusal: 'no-change' }

  edits.sort((a, b) => a.at - b.at)
  const overlaps = ({ at, find }: Edit, index: number) => at + find.length > (edits[index + 1]?.at ?? Infinity)
  if (edits.some(overlaps)) return { refusal: 'overlap' }

  const text = withEdits(draft, edits)
  const refusal = faultOfResult(draft, text, edits)
  return refusal ? { refusal } : { text, edits }
}

/** `edits` are in the draft's order, and do not overlap. */
export function withEdits(draft: string, edits: Edit[]): string {
  return edits.reduceRight(
    (text, { at, find, replace }) => text.slice(0, at) + replace + text.slice(at + find.length),
    draft,
  )
}

function placesOf(draft: string, { find, all, occurrence }: ProposedEdit): number[] {
  const places = [...occurrences(draft, find)]
  return all || occurrence === undefined ? places : places.slice(occurrence - 1, occurrence)
}

function faultOfEdit(
  draft: string,
  { find, replace, reason, all }: ProposedEdit,
  places: number[],
): Refusal | undefined {
  if (places.length === 0) return 'not-found'
  if (places.length > (all ? PLACE_LIMIT : 1)) return 'ambiguous'
  if (arguesFromAbsence(reason)) return 'absence'

  const introduces = (part: string) => replace.includes(part) && !draft.includes(part)
  const garbled = !find.isWellFormed() || !replace.isWellFormed() || LOST_BACKSLASHES.some(introduces)
  return garbled || PLACEHOLDERS.some(introduces) ? 'garbled' : undefined
}

function faultOfResult(draft: string, text: string, edits: Edit[]): Refusal | undefined {
  const discarded = edits.reduce((sum, edit) => sum + changedLength(edit), 0)
  const losesMost = text.trim() === '' || (draft.length >= LONG_DRAFT && discarded > draft.length / 2)
  const added = text.length - draft.length
  return losesMost || added > Math.max(LONG_DRAFT, draft.length) ? 'rewrite' : undefined
}

/** How much of `find` goes, not counting the context that the edit repeats at either end. */
function changedLength({ find, replace }: Edit): number {
  const shorter = Math.min(find.length, replace.length)
  let head = 0
  while (head < shorter && find[head] === replace[head]) head++
  let tail = 0
  while (head + tail < shorter && find.at(-1 - tail) === replace.at(-1 - tail)) tail++
  return find.length - head - tail
}
