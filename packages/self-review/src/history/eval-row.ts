import type { Context } from '@deepseek-ai/cordis'
import type { Ratings } from '@dsh-confer/core/history'
import { readSessionLog } from '@dsh-confer/core/host'
import { withEdits } from '../review/edits.ts'
import { backgroundOf } from '../review/subject.ts'
import { reasonsOf } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'
import type { Edit } from '../wire.ts'

const segmenter = new Intl.Segmenter(undefined, { granularity: 'word' })
const wordsOf = (text: string) => Array.from(segmenter.segment(text), ({ segment }) => segment)

/** A rated correction as a case for `npm run eval`. The draft was wrong if any of its edits was useful. */
export async function evalRowOf(ctx: Context, run: ReviewRun, ratings: Ratings): Promise<object | undefined> {
  const { id, draft, edits = [], messageId } = run
  const ratingOf = ({ reason }: Edit) => ratings[`finding-${reasonsOf(run).indexOf(reason)}`]
  const edit = edits.find((one) => ratingOf(one) === 'useful') ?? edits.find(ratingOf)
  if (draft === undefined || !edit) return undefined

  const { events } = await readSessionLog(ctx, run.sessionId).catch(() => ({ events: [] }))
  const end = events.findIndex((event) => event.type === 'assistant/message' && event.data.message.id === messageId)
  const background = end > 0 && backgroundOf(events.slice(0, end))
  if (!background) return undefined

  const correct = ratingOf(edit) === 'wrong'
  const sameReason = edits.filter(({ reason }) => reason === edit.reason)
  const edited = withEdits(draft, sameReason)
  const telling = correct ? difference(draft, edited) : difference(edited, draft)
  return (
    telling && {
      id,
      source: 'rated',
      question: background.request,
      draft,
      correct,
      ...telling,
      evidence: background.evidence,
    }
  )
}

/** The fewest words, around their first difference, that tell a right text from a wrong one. */
function difference(right: string, mistaken: string): { answer: string; wrong: string } | undefined {
  const [ours, theirs] = [wordsOf(right), wordsOf(mistaken)]
  const at = ours.findIndex((word, index) => word !== theirs[index])
  const from = at < 0 ? ours.length : at
  for (let reach = 0; reach <= 2 * (ours.length + theirs.length); reach = 2 * reach + 1) {
    const around = (words: string[]) =>
      words
        .slice(Math.max(0, from - reach), from + reach + 1)
        .join('')
        .trim()
    const [answer, wrong] = [around(ours), around(theirs)]
    if (answer && wrong && !right.toLowerCase().includes(wrong.toLowerCase())) return { answer, wrong }
  }
  return undefined
}
