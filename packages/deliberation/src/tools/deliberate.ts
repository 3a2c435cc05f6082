import { asJson, currentRoute, defineTool, shape } from '@dsh-confer/core/host'
import { registerTool } from '@dsh-confer/core/plugin'
import type { Origin } from '../branches/plan.ts'
import { runBranches, type RunRequest } from '../branches/run.ts'
import { prepareTreeReview } from '../changes/prepare.ts'
import { briefOf, changesOf } from '../changes/result.ts'
import type { DeliberationConfig } from '../config.ts'
import type { Plugin } from '../plugin.ts'
import { readArguments, ROLES } from './arguments.ts'
import { RESULT } from './result-schema.ts'

const DESCRIPTION = `Get second opinions from child agents that run at once and cannot write. Use it when a fix keeps failing, the evidence conflicts, or a costly step rests on a guess; not for routine work. Roles:
- independent-alternative: sees goal and context only, and proposes another way.
- trajectory-audit: sees your work and incumbent, and tries to refute it.
- masked-review: rereads your last recentSteps steps without your reasoning or incumbent.
- change-review: reviews the uncommitted diff, or all changes since git ref.
Each returns findings, not a verdict: check them and decide yourself. evidence.found means only that the quote exists; unverified means that no quote backs the item.`

const NOTES = shape.list(shape.text)

const BRANCH = shape.object({
  label: { type: 'string', required: true, description: 'Short and unique.' },
  role: { type: 'string', required: true, enum: ROLES },
  focus: { type: 'string', required: true, description: 'The question for this branch.' },
  route: shape.text,
  capability: shape.text,
  ref: shape.text,
  recentSteps: { type: 'integer', description: 'For masked-review, which needs it.' },
})

const PARAMETERS = {
  goal: { type: 'string', required: true, description: 'What must be achieved. Leave your approach out.' },
  incumbent: { type: 'string', required: true, description: 'Your current approach or conclusion.' },
  context: {
    ...shape.object({ observations: NOTES, constraints: NOTES, unknowns: NOTES }),
    description: 'Facts for every branch.',
  },
  branches: { ...shape.list(BRANCH), required: true },
} as const

export function mountTool(plugin: Plugin): void {
  const { runtime, settings } = plugin
  const { toolName } = settings.get()
  const described = describeBounds(settings.get())
  registerTool(runtime, deliberateTool(plugin, toolName, `${DESCRIPTION}\n${described}`))

  // A changed tool would cost the Primary its cache, so changed bounds are appended as context.
  runtime.ctx.inject(['systemPrompt'], ({ systemPrompt }) => {
    const bounds = () => describeBounds(settings.get())
    systemPrompt.variable(
      'confer_deliberation_bounds',
      () => `The bounds of the ${toolName} tool are now:\n${bounds()}`,
    )
    systemPrompt.context({
      name: 'confer:deliberation',
      order: 500,
      text: () => (bounds() === described ? '' : '{{confer_deliberation_bounds}}'),
    })
  })
}

function describeBounds({ maxBranches, maxRecentSteps, routes, capabilityProfiles }: DeliberationConfig): string {
  const listed = (entries: { name: string; description?: string }[]) =>
    entries.map(({ name, description }) => (description ? `${name} (${description})` : name)).join(', ')
  return [
    `Up to ${maxBranches} branches; recentSteps 1 to ${maxRecentSteps}.`,
    `route, the first by default: ${listed(routes)}.`,
    `capability, the first by default: ${listed(capabilityProfiles)}.`,
  ].join('\n')
}

function deliberateTool(plugin: Plugin, name: string, description: string) {
  return defineTool({
    name,
    description,
    parameters: PARAMETERS,
    output: {
      schema: RESULT,
      render(_args, { branches, changes }) {
        const forModel = branches.map((branch) => ({ ...branch, progress: undefined, share: undefined }))
        return [{ type: 'text', text: JSON.stringify({ branches: forModel, changes }) }]
      },
      presentationMeta: (_args, value) => value,
    },
    isConcurrencySafe: () => true,
    async execute(args, { agent: parent, callId, signal }) {
      if (!parent) throw new Error(`${name} can only be called by an agent.`)
      const config = plugin.settings.get()
      const origin = { parent, config, selected: currentRoute(parent.session), signal }
      const run = await runBranches(plugin, {
        ...origin,
        ...(await withChanges(plugin, readArguments(args, config), origin)),
        callId,
        trigger: 'tool',
        timeoutMs: config.branchTimeoutMs,
      })
      const { branches } = run
      // Refused only now, so that the card has a run that says why in the user's language.
      const isCapped = branches.every(({ stopReason, runId }) => stopReason === 'token-cap' && runId === undefined)
      if (isCapped && branches.length > 0) throw new Error(branches[0]?.diagnostic)
      const changes = changesOf(run)
      return asJson({ branches, changes: changes && briefOf(changes) })
    },
  })
}

/** A review of changes takes as many of the call's spare branches as its size needs. */
async function withChanges(
  { runtime }: Plugin,
  asked: ReturnType<typeof readArguments>,
  origin: Origin & { signal: AbortSignal },
): Promise<Pick<RunRequest, 'specs' | 'changes'>> {
  const spec = asked.find(({ role }) => role === 'change-review')
  if (!spec) return { specs: asked }
  const branches = origin.config.maxBranches - asked.length + 1
  const prepared = await prepareTreeReview(runtime.ctx, { spec, since: spec.ref, branches }, origin)
  if (!prepared.ok) throw new Error(`No branch was started: ${prepared.failure.message}`)
  const { specs, changes } = prepared.value
  return { specs: asked.flatMap((each) => (each === spec ? specs : each)), changes }
}
