import { diffArrays } from 'diff'
import type { Edit } from '../wire.ts'

/** Beyond this many changed words a diff is slow to make and no easier to read than the two texts. */
const CHANGE_LIMIT = 300

export interface Stretch {
  text: string
  change?: 'removed' | 'added'
}

/** By the browser's own rules, which keep `1,250.5` whole and find the words in Chinese. */
function words(text: string): string[] {
  return Array.from(new Intl.Segmenter(undefined, { granularity: 'word' }).segment(text), ({ segment }) => segment)
}

/** One edit word by word, with up to `context` characters of its line around it, as far as the edits on either side. */
export function wordDiff(draft: string, edit: Edit, previous?: Edit, next?: Edit, context = 80): Stretch[] {
  const before = previous ? `…${draft.slice(previous.at + previous.find.length, edit.at)}` : draft.slice(0, edit.at)
  const after = draft.slice(edit.at + edit.find.length, next?.at) + (next ? '…' : '')
  const lead = before.slice(before.lastIndexOf('\n') + 1)
  const [trail = ''] = after.split('\n', 1)

  const changes = diffArrays(words(edit.find), words(edit.replace), { maxEditLength: CHANGE_LIMIT }) ?? [
    { value: [edit.find], added: false, removed: true },
    { value: [edit.replace], added: true, removed: false },
  ]
  return [
    { text: lead.length > context ? `…${words(lead.slice(-context)).slice(1).join('')}` : lead },
    ...changes.map(({ value, added, removed }): Stretch => {
      const text = value.join('')
      return added || removed ? { text, change: added ? 'added' : 'removed' } : { text }
    }),
    { text: trail.length > context ? `${words(trail.slice(0, context)).slice(0, -1).join('')}…` : trail },
  ]
}
