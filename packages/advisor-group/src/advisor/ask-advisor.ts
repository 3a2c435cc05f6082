import { callModel, runChild, type ModelCall } from '@dsh-confer/core/calls'
import type { QuoteSource } from '@dsh-confer/core/findings'
import { CODE_TOOL, toolNamesOf } from '@dsh-confer/core/host'
import { addUsage } from '@dsh-confer/core/runs'
import type { Advisor } from '../config/advisor.ts'
import type { ActiveRun } from '../discussion/active-run.ts'
import { adviceIn, type MessageWriter, type Reply } from '../discussion/message-writer.ts'
import { advisorPrompt } from '../discussion/prompts.ts'
import { splitToolMarkup } from '../discussion/tool-markup.ts'
import { noteFilesRead } from '../memory/changed-files.ts'
import type { Seat, ToolRow } from '../wire.ts'
import { quotableIn, receiptsFor } from './receipts.ts'
import { recoverCalls } from './recover-calls.ts'
import { speak, type Speaker } from './speak.ts'
import { ToolRounds } from './tool-rounds.ts'
import { isInScope } from './tool-scope.ts'

/** Adds one advisor's answer to the run, or the reason that there is none. */
export async function askAdvisor(active: ActiveRun, seat: Seat, round: number): Promise<void> {
  const results: QuoteSource<string>[] = []
  const heading = { kind: 'answer', round, advisorId: seat.id } as const
  const message = await speak(active, heading, (speaker) => answer(active, seat, speaker, results))
  const receipts = receiptsFor(message.text, quotableIn(active, message, results))
  if (receipts.length > 0) message.receipts = receipts
  await noteFilesRead(active, message)
  active.checkpoint()
}

/** `results` gets the whole of what the advisor's tools return. */
async function answer(active: ActiveRun, seat: Seat, speaker: Speaker, results: QuoteSource<string>[]): Promise<Reply> {
  const { advisor, writer, call } = speaker
  const { round } = writer.message
  const first = await firstReply(
    active,
    advisor,
    writer,
    { ...call, prompt: advisorPrompt(active, seat, round) },
    results,
  )
  // Words beside a call that could not be made, such as "Let me look", are no answer.
  const isUnfinished = first.ok && (adviceIn(first.text) === '' || splitToolMarkup(first.text).text !== first.text)
  if (!first.owesText && !isUnfinished) return first

  // A fresh call, because several providers refuse a history of tool calls that comes without tools.
  writer.discardReply()
  const last = await callModel(active.runtime, {
    ...call,
    prompt: advisorPrompt(active, seat, round, first.findings ?? []),
    timeoutMs: Math.max(1, call.timeoutMs - first.ms),
  })
  return { ...last, usage: addUsage(first.usage, last.usage) }
}

/** From a child agent if the advisor has any tool to use, and otherwise from a plain call. */
async function firstReply(
  { runtime, agent, run, config }: ActiveRun,
  advisor: Advisor,
  writer: MessageWriter,
  call: ModelCall,
  results: QuoteSource<string>[],
): Promise<Reply & { ms: number; owesText?: boolean; findings?: ToolRow[] }> {
  const scope = advisor.tools ?? config.discussion.advisorTools
  const allows = (tool: string) => isInScope(scope, tool)
  // Under the `code` preset the Primary lists only that tool, and a child is given the others one by one.
  const hasTools = scope !== 'off' && toolNamesOf(agent).some((tool) => tool === CODE_TOOL || allows(tool))
  if (!hasTools) return callModel(runtime, call)

  const rounds = new ToolRounds(writer, results, ({ name, input }) =>
    runtime.log(
      `audit ${JSON.stringify({ consultation: run.consultationId, advisor: advisor.id, tool: name, input })}`,
    ),
  )
  const child = await runChild(runtime, {
    ...call,
    parent: agent,
    provider: 'spawn',
    label: `${advisor.name} · ${writer.message.round}`,
    prompt: [{ type: 'text', text: call.prompt }],
    tools: { allows },
    alwaysMask: true,
    rewrite: recoverCalls,
    onStart: (started, allowed) => rounds.watch(started, allowed),
  })
  if (child.withoutTools) writer.message.withoutTools = true
  const couldNotStart = !child.ok && child.failure.cause === 'error' && child.cleanup === 'not-started'
  if (couldNotStart) runtime.warn(`Advisors answer without tools: ${child.failure.message}`)
  return { ...child, owesText: couldNotStart || rounds.spent, findings: rounds.findings }
}
