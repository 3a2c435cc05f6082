import { callModel, runChild, type ModelCall } from '@dsh-confer/core/calls'
import { CODE_TOOL, toolNamesOf, type Route } from '@dsh-confer/core/host'
import { failure } from '@dsh-confer/core/outcome'
import { addUsage, chargeOf } from '@dsh-confer/core/runs'
import type { Advisor } from '../config/advisor.ts'
import type { ActiveRun } from '../discussion/active-run.ts'
import { adviceIn, MessageWriter, noReply, type Reply } from '../discussion/message-writer.ts'
import { ADVISOR_SYSTEM, advisorPrompt } from '../discussion/prompts.ts'
import { splitToolMarkup } from '../discussion/tool-markup.ts'
import type { Seat, ToolRow } from '../wire.ts'
import { recoverCalls } from './recover-calls.ts'
import { ToolRounds } from './tool-rounds.ts'
import { isInScope } from './tool-scope.ts'

const REMOVED = failure('unavailable', {
  en: 'This advisor is no longer in the settings.',
  zh: '设置中已没有这位顾问。',
})

/** Adds one advisor's answer to the run, or the reason that there is none. */
export async function askAdvisor(active: ActiveRun, seat: Seat, round: number): Promise<void> {
  const writer = new MessageWriter({ kind: 'answer', round, advisorId: seat.id }, active.signal)
  active.run.messages.push(writer.message)
  writer.end(await answer(active, seat, writer))
  active.checkpoint()
}

async function answer(active: ActiveRun, seat: Seat, writer: MessageWriter): Promise<Reply> {
  const advisor = active.config.advisors.find(({ id }) => id === seat.id)
  if (!advisor) return noReply(REMOVED)
  const routed = await active.router.route(advisor, writer.signal)
  if (!routed.ok) return noReply(routed.failure)

  const { round } = writer.message
  const call = callFor(active, advisor, routed.value, writer)
  const first = await firstReply(active, advisor, writer, { ...call, prompt: advisorPrompt(active, seat, round) })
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
): Promise<Reply & { ms: number; owesText?: boolean; findings?: ToolRow[] }> {
  const scope = advisor.tools ?? config.discussion.advisorTools
  const allows = (tool: string) => isInScope(scope, tool)
  // Under the `code` preset the Primary lists only that tool, and a child is given the others one by one.
  const hasTools = scope !== 'off' && toolNamesOf(agent).some((tool) => tool === CODE_TOOL || allows(tool))
  if (!hasTools) return callModel(runtime, call)

  const rounds = new ToolRounds(writer, ({ name, input }) =>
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

function callFor({ agent, config, run }: ActiveRun, advisor: Advisor, route: Route, writer: MessageWriter) {
  return {
    purpose: 'advisor',
    route,
    chargeTo: chargeOf(agent.session, run),
    system: advisor.systemPrompt?.trim() || ADVISOR_SYSTEM,
    temperature: advisor.temperature,
    maxTokens: advisor.maxTokens,
    timeoutMs: advisor.timeoutMs ?? config.discussion.advisorTimeoutMs,
    signal: writer.signal,
    onChunk: writer.onChunk,
    onRetry: writer.discardReply,
  }
}
