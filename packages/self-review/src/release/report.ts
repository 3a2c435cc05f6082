import { hasWebServer } from '@dsh-confer/core/host'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Ending } from '@dsh-confer/core/runs'
import type { Config } from '../config.ts'
import type { ReviewRun } from '../store.ts'
import type { Mark, Unchecked, UncheckedCause } from '../wire.ts'
import type { Checked } from './checker.ts'

type Marked = Ending<ReviewRun> & { mark: Mark }

const NOT_DUE: UncheckedCause[] = ['short', 'long', 'incomplete', 'several-blocks', 'no-request']

/** What to keep of a check. The draft is kept only where the chat does not tell the whole story. */
export function endingOf(outcome: Checked | Unchecked, draft: string, mode: Config['mode']): Marked {
  if (outcome.state === 'unchecked') {
    const { cause, detail = '' } = outcome
    if (NOT_DUE.includes(cause)) return { state: 'done', mark: outcome }
    if (cause === 'stopped' || cause === 'shown-early') return { state: 'stopped', mark: outcome }
    return { state: 'failed', mark: outcome, failure: { cause, message: detail } }
  }
  const { model, ms } = outcome
  if (outcome.state === 'ok') return { state: 'done', mark: { state: 'checked', model, ms } }
  const mark: Mark = { state: mode === 'hold' ? 'corrected' : 'suggested', model, ms }
  return { state: 'done', mark, draft, edits: outcome.edits }
}

/** A fix, or a review that was due and did not happen. */
export function isNews(mark: Mark): boolean {
  if (mark.state === 'unchecked') return mark.cause !== 'short' && mark.cause !== 'no-request'
  return mark.state === 'corrected' || mark.state === 'suggested'
}

/** Counts it on the scorecard and, where no page will show the mark, says on stderr what needs saying. */
export function announce(runtime: Runtime, { mark, edits = [] }: Marked): void {
  const say = (line: string) => hasWebServer(runtime.ctx) || runtime.log(line)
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
