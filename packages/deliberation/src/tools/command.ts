import { selectedRoute } from '@dsh-confer/core/host'
import type { CommandDefinition, CommandInvocation, CommandResult } from '@dsh-confer/core/host'
import type { Finding } from '@dsh-confer/core/wire'
import { reviewSpec, runBranches } from '../branches/run.ts'
import type { Plugin } from '../plugin.ts'
import type { Branch } from '../wire.ts'
import { FOCUS_LIMIT } from './arguments.ts'

export function deliberateCommand(plugin: Plugin): CommandDefinition {
  return {
    name: 'deliberate',
    description: 'Have a second agent review the last turn',
    input: { hint: '[focus]' },
    handler: (invocation) => reviewLastTurn(plugin, invocation),
  }
}

async function reviewLastTurn(plugin: Plugin, invocation: CommandInvocation): Promise<CommandResult> {
  const { agent, commandId, signal } = invocation
  const focus = invocation.rawInput.trim()
  if (focus.length > FOCUS_LIMIT) return { kind: 'error', text: `The focus is over ${FOCUS_LIMIT} characters.` }
  if (agent.status !== 'idle') return { kind: 'error', text: 'The turn is still running. Try again when it has ended.' }

  const config = plugin.settings.get()
  const spec = reviewSpec(config, 'Review of the last turn')
  const { branches } = await runBranches(plugin, {
    callId: commandId,
    trigger: 'command',
    specs: [{ ...spec, brief: { focus }, projection: { name: config.autoReview.provider, size: 'turn' } }],
    parent: agent,
    config,
    selected: await selectedRoute(agent),
    timeoutMs: config.branchTimeoutMs,
    signal,
    // So that "fix the second one" makes sense to the Primary.
    publish: ([branch]) => (branch?.packet?.items ? { delivery: 'due' } : {}),
  })
  return { kind: branches.every(({ packet }) => packet) ? 'success' : 'error', text: branches.map(report).join('\n') }
}

/** For a client without our card. */
function report({ packet, stopReason, diagnostic, omitted }: Branch): string {
  if (!packet) return `No review (${stopReason}). ${diagnostic}`
  const lines = packet.items?.map(describeFinding) ?? ['The review found nothing to add.']
  if (omitted) lines.push(`Left out to fit: ${omitted.characters} characters and ${omitted.images} images.`)
  return lines.join('\n')
}

function describeFinding({ kind, certainty, content, evidence }: Finding): string {
  const origin = evidence?.foundIn
  if (!origin) return `- ${kind} (${certainty}, unverified): ${content}`
  const where = origin.from === 'user' ? 'your message' : `a ${origin.tool} result`
  return `- ${kind} (${certainty}): ${content}\n  Quote found in ${where}: ${evidence.quote}`
}
