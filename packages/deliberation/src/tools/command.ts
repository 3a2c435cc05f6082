import { hasWebServer, isHeadless, selectedRoute, showSession } from '@dsh-confer/core/host'
import type { CommandDefinition, CommandInvocation, CommandResult } from '@dsh-confer/core/host'
import { namesCommit } from '@dsh-confer/core/turn'
import type { Origin } from '../branches/plan.ts'
import { reviewSpec, runBranches, type RunRequest } from '../branches/run.ts'
import { prepareTreeReview } from '../changes/prepare.ts'
import type { Plugin } from '../plugin.ts'
import { describeLineFinding, describeRun } from '../reviews/plain-text.ts'
import { countFindings } from '../reviews/report.ts'
import { FOCUS_LIMIT } from './arguments.ts'

/** Taken for a ref even where there is none, so that a clone which lacks it fails instead of reviewing nothing. */
const MEANT_AS_REF = /^(?:-|(?:origin|upstream|refs)\/|HEAD\b|[\da-f]{40}$)|@\{|\w\.\.\.?\w|[~^]\d*$/
/** The same, but only alone: "main loop" is a focus. */
const TRUNK = /^(?:main|master|trunk|develop)$/

type Work = Pick<RunRequest, 'specs' | 'changes' | 'failure'>

export function deliberateCommand(plugin: Plugin): CommandDefinition {
  return {
    name: 'deliberate',
    description: 'Have a second agent review the last turn, or your changes',
    input: { hint: '[changes [ref]] [focus]' },
    handler: (invocation) => review(plugin, invocation),
  }
}

async function review(
  plugin: Plugin,
  { agent, commandId, rawInput, signal }: CommandInvocation,
): Promise<CommandResult> {
  const { runtime, settings } = plugin
  const { ctx } = runtime
  const input = rawInput.trim()
  if (input.length > FOCUS_LIMIT) return { kind: 'error', text: `The focus is over ${FOCUS_LIMIT} characters.` }
  if (agent.status !== 'idle' && !isHeadless(ctx)) {
    return { kind: 'error', text: 'The turn is still running. Try again when it has ended.' }
  }

  const origin = { parent: agent, config: settings.get(), selected: await selectedRoute(agent) }
  const [, afterChanges] = /^changes(?:\s+|$)(.*)/is.exec(input) ?? []
  const work = afterChanges === undefined ? lastTurn(input, origin) : await changes(plugin, afterChanges, origin)
  const hasCard = hasWebServer(ctx)
  if (hasCard) showSession(runtime.name, agent)
  const ended = runBranches(plugin, {
    ...origin,
    ...work,
    callId: commandId,
    trigger: 'command',
    timeoutMs: origin.config.branchTimeoutMs,
    // The Web app locks the composer until a command returns, and cancels it when the page reloads.
    signal: hasCard ? undefined : signal,
    // So that "fix the second one" makes sense to the Primary.
    publish: (run) => (countFindings(run) > 0 ? { delivery: 'due' } : {}),
  })
  if (hasCard) {
    runtime.background('A review', ended)
    return { kind: 'success', text: work.failure?.message ?? 'The review has started.' }
  }

  const run = await ended
  const onLines = isHeadless(ctx) ? [] : (run.changes?.findings.map(describeLineFinding) ?? [])
  return { kind: run.state === 'done' ? 'success' : 'error', text: [...describeRun(run), ...onLines].join('\n') }
}

function lastTurn(focus: string, { config }: Origin): Work {
  const spec = reviewSpec(config, 'Review of the last turn')
  return { specs: [{ ...spec, brief: { focus }, projection: { name: config.autoReview.provider, size: 'turn' } }] }
}

async function changes(plugin: Plugin, words: string, origin: Origin): Promise<Work> {
  const { ctx, unloading } = plugin.runtime
  const [first = '', ...others] = words.split(/\s+/)
  const prepare = (ref?: string) => {
    const focus = ref === undefined ? words : others.join(' ')
    const spec = { ...reviewSpec(origin.config, 'Review of changes', 'change-review'), brief: { focus } }
    return prepareTreeReview(
      ctx,
      { spec, since: ref, branches: origin.config.maxBranches },
      { ...origin, signal: unloading },
    )
  }
  const isMeantAsRef = MEANT_AS_REF.test(first) || TRUNK.test(words)
  const isRef = first !== '' && (isMeantAsRef || (await namesCommit(ctx, origin.parent.session, first)))
  let prepared = await prepare(isRef ? first : undefined)
  // There is nothing to focus on, so the word was a ref after all, and this says that there is no such ref.
  if (!isRef && first !== '' && prepared.ok && prepared.value.changes.files === 0) prepared = await prepare(first)
  return prepared.ok ? prepared.value : { specs: [], failure: prepared.failure }
}
