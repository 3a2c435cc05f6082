import type { Context } from '@deepseek-ai/cordis'
import type { Ratings } from '@dsh-confer/core/history'
import { readSessionLog } from '@dsh-confer/core/host'
import { maskSecrets } from '@dsh-confer/core/text'
import { requestInputs } from '@dsh-confer/core/turn'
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
  const before = events.slice(0, Math.max(0, end))
  const background = backgroundOf(before)
  // The evaluation refuses a file with an empty question, and a relayed one may be a private session's.
  if (!background?.request || requestInputs(before).some(({ fromHuman }) => !fromHuman)) return undefined

  // Masked whole, since a few words of a secret are no longer known for one.
  const textWith = (isApplied: (one: Edit) => boolean) => maskSecrets(withEdits(draft, edits.filter(isApplied)))
  const original = maskSecrets(draft)
  const edited = textWith(({ reason }) => reason === edit.reason)
  const corrected = textWith((one) => ratingOf(one) !== 'wrong')
  const correct = ratingOf(edit) === 'wrong'
  const telling = correct ? difference(original, edited, corrected) : difference(edited, original, corrected)
  const { request: question, evidence } = background
  return telling && { id, source: 'rated', question, draft, correct, ...telling, evidence }
}

interface Telling {
  answer: string
  wrong: string
}

const has = (text: string, part: string) => text.toLowerCase().includes(part.toLowerCase())

/** The fewest words that tell a right text from a wrong one. If it can be done, `alsoRight` passes too. */
function difference(right: string, mistaken: string, alsoRight: string): Telling | undefined {
  const passedBy = (text: string) => (telling: Telling) => has(text, telling.answer) && !has(text, telling.wrong)
  const usable = aroundDifference(right, mistaken).filter(passedBy(right))
  const fair = usable.filter(passedBy(alsoRight))
  // An answer that is elsewhere in the wrong text would let any other mistake pass.
  return fair.find(({ answer }) => !has(mistaken, answer)) ?? fair[0] ?? usable[0]
}

/** Ever longer stretches of both texts, around their first difference. */
function aroundDifference(right: string, mistaken: string): Telling[] {
  const [ours, theirs] = [wordsOf(right), wordsOf(mistaken)]
  const at = ours.findIndex((word, index) => word !== theirs[index])
  const from = at < 0 ? ours.length : at
  const stretches: Telling[] = []
  for (let reach = 0; reach <= 2 * (ours.length + theirs.length); reach = 2 * reach + 1) {
    const around = (words: string[]) =>
      words
        .slice(Math.max(0, from - reach), from + reach + 1)
        .join('')
        .trim()
    stretches.push({ answer: around(ours), wrong: around(theirs) })
  }
  return stretches.filter(({ answer, wrong }) => answer && wrong)
}
