import { appendFile } from 'node:fs/promises'
import { homedir, tmpdir } from 'node:os'
import { join } from 'node:path'
import type { Runtime } from '@dsh-confer/core/plugin'
import type { Review } from '../review/review.ts'
import type { ReviewListener } from '../review/reviewer.ts'

/** One JSON line for each review, where and as dsh-self-review wrote it. */
export function debugLog(runtime: Runtime): ReviewListener {
  return (review, facts, { debug, debugFile }) => {
    if (!debug) return
    const line = JSON.stringify({ time: new Date().toISOString(), ...facts, ...verdictOf(review) })
    const path = debugFile.replace(/^~(?=[\\/])/, () => homedir()) || join(tmpdir(), 'dsh-self-review.log')
    runtime.background('Writing the debug log', appendFile(path, `${line}\n`, { mode: 0o600 }))
  }
}

function verdictOf(review: Review): object {
  switch (review.state) {
    case 'ok':
      return { verdict: 'ok' }
    case 'fix':
      return { verdict: 'fix', issues: review.edits.map((edit) => edit.reason), correctedChars: review.text.length }
    case 'objection':
      return { verdict: 'error', error: `refused: ${review.refusal ?? 'no edits'}`, issues: review.reasons }
    case 'unchecked':
      return { verdict: 'error', error: `${review.cause}: ${review.detail}` }
  }
}
