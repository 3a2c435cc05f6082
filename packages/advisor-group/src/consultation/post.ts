import { injectedMessage, toolResultOf, type Agent, type SessionEvent } from '@dsh-confer/core/host'
import { fence, firstLine } from '@dsh-confer/core/text'
import { reportOf } from '../discussion/report.ts'
import type { AdvisorRun } from '../wire.ts'

/** Opens a Turn of the Primary with each report. */
export function postSyntheses(agent: Agent, runs: AdvisorRun[]): void {
  for (const run of runs) {
    const text = [
      'The advisor group has finished a consultation on this question:',
      fence('question', run.question),
      reportOf(run),
      'Give the user your answer in the light of this advice.',
    ].join('\n\n')
    const summary = `Advisor group: ${run.question}`
    const data = { runId: run.id, line: firstLine(run.messages.at(-1)?.text || run.question) }
    agent.followup(
      injectedMessage(agent.session.header, { plugin: 'advisor-group', form: 'notice', summary, text, data }),
    )
  }
}

/** A crash or Stop can come between our last write and the host's, and the tool call then ends in an error. */
export function lostItsResult(events: readonly SessionEvent[], { calls, startedAt }: AdvisorRun): boolean {
  const result = events
    .flatMap((event) => (event.type === 'tool/result' && event.time >= startedAt ? [event.data.message] : []))
    .map(toolResultOf)
    .findLast((candidate) => candidate?.callId === calls.at(-1)?.id)
  return result?.isError === true
}
