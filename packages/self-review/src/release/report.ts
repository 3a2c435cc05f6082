import { hasWebServer } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Ending } from '@dsh-confer/core/runs'
import type { ScoreName } from '@dsh-confer/core/wire'
import type { Config } from '../config.ts'
import { describeEdits, reasonsOf } from '../review/wording.ts'
import type { ReviewRun } from '../store.ts'
import type { Mark, Unchecked, UncheckedCause } from '../wire.ts'
import type { Checked } from './checker.ts'

type Marked = Ending<ReviewRun> & { mark: Mark }

const NOT_DUE: UncheckedCause[] = ['short', 'long', 'incomplete', 'several-blocks', 'no-request']
const FIX_MARKS = { hold: 'corrected', live: 'amended', observe: 'suggested' } as const

/** What to keep of a check. The draft is kept only where the chat does not tell the whole story. */
export function endingOf(outcome: Checked | Unchecked, draft: string, mode: Config['mode']): Marked {
  if (outcome.state === 'unchecked') {
    const { cause, detail = '', detailZh: zh } = outcome
    if (NOT_DUE.includes(cause)) return { state: 'done', mark: outcome }
    if (cause === 'stopped' || cause === 'shown-early') return { state: 'stopped', mark: outcome }
    return { state: 'failed', mark: outcome, failure: { cause, message: detail, zh } }
  }
  const { model, ms } = outcome
  if (outcome.state === 'ok') return { state: 'done', mark: { state: 'checked', model, ms } }
  if (outcome.state === 'objection') {
    const { reasons, refusal } = outcome
    return { state: 'done', mark: { state: 'objected', model, ms, refusal }, draft, reasons }
  }
  const mark: Mark = { state: FIX_MARKS[mode], model, ms }
  return { state: 'done', mark, draft, edits: outcome.edits, ...(mode === 'live' && { delivery: 'due' }) }
}

/** A mistake, or a review that was due and did not happen. */
export function isNews(mark: Mark): boolean {
  if (mark.state === 'unchecked') return mark.cause !== 'short' && mark.cause !== 'no-request'
  return mark.state === 'corrected' || isStillWrong(mark)
}

/** Whether the reviewer found a mistake that is still in the answer. */
export function isStillWrong(mark: Mark | undefined): boolean {
  return mark?.state === 'amended' || mark?.state === 'suggested' || mark?.state === 'objected'
}

/** Counts it on the scorecard and, where no page will show the mark, says on stderr what needs saying. */
export function announce(runtime: Runtime, marked: Marked): void {
  const score = scoreOf(marked.mark)
  if (!score) return
  runtime.ledger.score(score)
  if (!hasWebServer(runtime.ctx)) for (const line of linesOf(marked)) runtime.log(line)
}

function scoreOf(mark: Mark): ScoreName | undefined {
  if (mark.state === 'unchecked') return isNews(mark) ? 'answer-unchecked' : undefined
  if (isStillWrong(mark)) return 'answer-faulted'
  return mark.state === 'corrected' ? 'answer-corrected' : 'answer-checked'
}

function linesOf({ mark, edits = [], reasons }: Marked): string[] {
  if (mark.state === 'unchecked') return [`The answer was not checked (${mark.cause}). ${mark.detail ?? ''}`.trimEnd()]
  if (mark.state === 'suggested') return describeEdits(edits).map((edit) => `Would change ${edit}`)
  if (mark.state === 'amended') return describeEdits(edits).map((edit) => `The answer is wrong. Change ${edit}`)
  const opening = mark.state === 'corrected' ? 'Corrected the answer' : 'The reviewer objects'
  // As JSON, so that a model's text cannot send escape codes to the terminal.
  return reasonsOf({ edits, reasons }).map((reason) => `${opening}: ${JSON.stringify(reason)}`)
}
