import type { Runtime } from '@dsh-confer/core/plugin'
import type { Config } from './config.ts'
import type { AnswerRecord } from './records.ts'
import type { Reviewed } from './reviewer.ts'
import type { Mark, Unchecked } from './wire.ts'

export type Report = Required<Pick<AnswerRecord, 'mark'>> & Pick<AnswerRecord, 'draft' | 'edits'>

/** What to keep of a review. The draft is kept only where the chat does not tell the whole story. */
export function reportOf(outcome: Reviewed | Unchecked, draft: string, mode: Config['mode']): Report {
  if (outcome.state === 'unchecked')
    return { mark: { state: 'unchecked', cause: outcome.cause, detail: outcome.detail } }
  const { model, ms } = outcome
  if (outcome.state === 'ok') return { mark: { state: 'checked', model, ms } }
  return { mark: { state: mode === 'hold' ? 'corrected' : 'suggested', model, ms }, draft, edits: outcome.edits }
}

/** A fix, or a review that was due and did not happen. */
export function isNews(mark: Mark): boolean {
  if (mark.state === 'unchecked') return mark.cause !== 'short' && mark.cause !== 'no-request'
  return mark.state === 'corrected' || mark.state === 'suggested'
}

/** Counts it on the scorecard and, where no page will show the mark, says on stderr what needs saying. */
export function announce(runtime: Runtime, { mark, edits = [] }: Report, hasPage: boolean): void {
  const say = (line: string) => hasPage || runtime.log(line)
  if (mark.state === 'unchecked') {
    if (!isNews(mark)) return
    runtime.ledger.score('answer-unchecked')
    say(`The answer was not checked (${mark.cause}). ${mark.detail ?? ''}`.trimEnd())
    return
  }
  runtime.ledger.score(mark.state === 'corrected' ? 'answer-corrected' : 'answer-checked')
  for (const { find, replace, reason } of edits) {
    // As JSON, so that a model's text cannot send escape codes to the terminal.
    const [from, to, why] = [find, replace, reason].map((text) => JSON.stringify(text))
    say(mark.state === 'corrected' ? `Corrected the answer: ${why}` : `Would change ${from} to ${to}: ${why}`)
  }
}
