import { callModel, runChild, type ModelCall } from '@dsh-confer/core/calls'
import { toolNamesOf, type Route } from '@dsh-confer/core/host'
import { addUsage, chargeOf } from '@dsh-confer/core/runs'
import type { Advisor } from '../config/advisor.ts'
import type { Floor } from '../discussion/floor.ts'
import { ADVISOR_SYSTEM, advisorPrompt } from '../discussion/prompts.ts'
import { adviceIn, Speech, unspoken, type Spoken } from '../discussion/speech.ts'
import type { Seat, ToolRow } from '../wire.ts'
import { recoverCalls } from './recover-calls.ts'
import { splitToolMarkup } from './tool-markup.ts'
import { ToolRounds } from './tool-rounds.ts'
import { isInScope } from './tool-scope.ts'

/** Under the `code` preset the Primary lists only this tool, and a child is given the others one by one. */
const CODE_TOOL = 'run_code'

/** Adds one advisor's answer to the sitting, or the reason that there is none. */
export async function askAdvisor(floor: Floor, seat: Seat, round: number): Promise<void> {
  const speech = new Speech({ kind: 'answer', round, advisorId: seat.id }, floor.signal)
  floor.sitting.messages.push(speech.message)
  speech.end(await answer(floor, seat, speech))
  floor.checkpoint()
}

async function answer(floor: Floor, seat: Seat, speech: Speech): Promise<Spoken> {
  const advisor = floor.config.advisors.find(({ id }) => id === seat.id)
  if (!advisor) return unspoken({ cause: 'unavailable', message: 'This advisor is no longer in the settings.' })
  const routed = await floor.router.route(advisor, speech.signal)
  if (!routed.ok) return unspoken(routed.failure)

  const { round } = speech.message
  const call = callFor(floor, advisor, routed.value, speech)
  const first = await firstReply(floor, advisor, speech, { ...call, prompt: advisorPrompt(floor, seat, round) })
  // Words beside a call that could not be made, such as "Let me look", are no answer.
  const isUnfinished = first.ok && (adviceIn(first.text) === '' || splitToolMarkup(first.text).text !== first.text)
  if (!first.owesText && !isUnfinished) return first

  // A fresh call, because several providers refuse a history of tool calls that comes without tools.
  speech.discardReply()
  const last = await callModel(floor.runtime, {
    ...call,
    prompt: advisorPrompt(floor, seat, round, first.findings ?? []),
    timeoutMs: Math.max(1, call.timeoutMs - first.ms),
  })
  return { ...last, usage: addUsage(first.usage, last.usage) }
}

/** From a child agent if the advisor has any tool to use, and otherwise from a plain call. */
async function firstReply(
  { runtime, agent, sitting, config }: Floor,
  advisor: Advisor,
  speech: Speech,
  call: ModelCall,
): Promise<Spoken & { ms: number; owesText?: boolean; findings?: ToolRow[] }> {
  const scope = advisor.tools ?? config.discussion.advisorTools
  const allows = (tool: string) => isInScope(scope, tool)
  const hasTools = scope !== 'off' && toolNamesOf(agent).some((tool) => tool === CODE_TOOL || allows(tool))
  if (!hasTools) return callModel(runtime, call)

  const rounds = new ToolRounds(speech, ({ name, input }) =>
    runtime.log(
      `audit ${JSON.stringify({ consultation: sitting.consultationId, advisor: advisor.id, tool: name, input })}`,
    ),
  )
  const child = await runChild(runtime, {
    ...call,
    parent: agent,
    provider: 'spawn',
    label: `${advisor.name} · ${speech.message.round}`,
    prompt: [{ type: 'text', text: call.prompt }],
    tools: { allows },
    alwaysMask: true,
    rewrite: recoverCalls,
    onStart: (started, allowed) => rounds.watch(started, allowed),
  })
  const couldNotStart = !child.ok && child.failure.cause === 'error' && child.cleanup === 'not-started'
  if (couldNotStart) runtime.warn(`Advisors answer without tools: ${child.failure.message}`)
  return { ...child, owesText: couldNotStart || rounds.spent, findings: rounds.findings }
}

function callFor({ agent, config }: Floor, advisor: Advisor, route: Route, speech: Speech) {
  return {
    purpose: 'advisor',
    route,
    chargeTo: chargeOf(agent.session),
    system: advisor.systemPrompt?.trim() || ADVISOR_SYSTEM,
    temperature: advisor.temperature,
    maxTokens: advisor.maxTokens,
    timeoutMs: advisor.timeoutMs ?? config.discussion.advisorTimeoutMs,
    signal: speech.signal,
    onChunk: speech.onChunk,
    onRetry: speech.discardReply,
  }
}
