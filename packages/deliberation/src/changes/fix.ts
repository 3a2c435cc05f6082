import { injectedMessage, markOf, queuedMessages, type Agent } from '@dsh-confer/core/host'
import { fence, firstLine } from '@dsh-confer/core/text'
import type { Deliberation } from '../wire.ts'
import { briefFinding } from './result.ts'
import type { LineFinding } from './types.ts'

const FIX_THEM =
  'The user has chosen these findings of a code review for you to fix. The reviewer can be wrong, so check each ' +
  'against the code first. Fix those that hold, say why any does not, and answer in the language of the user.'

/** Opens a Turn for the chosen findings, or adds them to the one that runs. */
export function askToFix(agent: Agent, findings: LineFinding[]): void {
  const [first] = findings
  agent.steer(
    injectedMessage(agent.session.header, {
      plugin: 'deliberation',
      form: 'notice',
      summary: firstLine(first?.text ?? ''),
      text: `${fence('review', JSON.stringify(findings.map(briefFinding)))}\n\n${FIX_THEM}`,
      data: { fix: true },
    }),
  )
}

/** Takes back a review that waits for the user's next message. They have now said which findings they want. */
export function withdrawReview(agent: Agent, run: Deliberation): void {
  const waiting = queuedMessages(agent).find((message) => markOf(message)?.data?.runId === run.id)
  if (waiting) agent.inbox.remove(waiting.id)
  if (run.delivery === 'due') delete run.delivery
}
