import * as v from 'valibot'
import type { BranchSpec } from '../branches/plan.ts'
import type { DeliberationConfig } from '../config.ts'
import type { Role } from '../wire.ts'

export const ROLES = ['independent-alternative', 'trajectory-audit', 'masked-review', 'change-review'] as const
export const FOCUS_LIMIT = 2000

const text = (limit: number) =>
  v.pipe(v.string(), v.trim(), v.nonEmpty('must not be blank'), v.maxLength(limit, `is over ${limit} characters`))
const Notes = v.optional(v.pipe(v.array(text(1000)), v.maxLength(20, 'has over 20 entries')))

function oneOf(entries: { name: string }[]) {
  const names = entries.map(({ name }) => name)
  return v.picklist(names, `must be one of: ${names.join(', ')}`)
}

function argumentSchema({ routes, capabilityProfiles, maxBranches, maxRecentSteps }: DeliberationConfig) {
  const Branch = v.pipe(
    v.object({
      label: text(80),
      role: v.picklist(ROLES),
      route: v.optional(oneOf(routes), routes[0]?.name ?? ''),
      capability: v.optional(oneOf(capabilityProfiles)),
      ref: v.optional(text(200)),
      focus: text(FOCUS_LIMIT),
      recentSteps: v.optional(v.number(), 0),
    }),
    v.check(
      ({ role, recentSteps }) => role !== 'masked-review' || (recentSteps >= 1 && recentSteps <= maxRecentSteps),
      `needs recentSteps from 1 to ${maxRecentSteps}`,
    ),
  )
  return v.object({
    goal: text(4000),
    incumbent: text(8000),
    context: v.optional(v.object({ observations: Notes, constraints: Notes, unknowns: Notes })),
    branches: v.pipe(
      v.array(Branch),
      v.check(({ length }) => length >= 1 && length <= maxBranches, `must have 1 to ${maxBranches} entries`),
      v.check((all) => new Set(all.map(({ label }) => label)).size === all.length, 'must each have their own label'),
      v.check((all) => all.filter(({ role }) => role === 'change-review').length <= 1, 'may have one change-review'),
    ),
  })
}

/** The branches that a call asks for. The host has checked the types; this throws for what is out of bounds. */
export function readArguments(args: unknown, config: DeliberationConfig): (BranchSpec & { ref?: string })[] {
  const parsed = v.safeParse(argumentSchema(config), args)
  if (!parsed.success) {
    const problems = parsed.issues.slice(0, 5).map((issue) => `${v.getDotPath(issue)} ${issue.message}`)
    throw new Error(`No branch was started: ${problems.join('; ')}.`)
  }
  const { branches, ...brief } = parsed.output
  return branches.map(({ focus, recentSteps, ...branch }) => ({
    ...branch,
    capability: branch.capability ?? defaultCapability(branch.role, config),
    brief: { ...brief, focus },
    projection: branch.role === 'masked-review' ? { name: `${config.midForkProvider}-${recentSteps}` } : undefined,
  }))
}

/** A reviewer of changes has to follow callers and tests, so it gets the tools of automatic review. */
function defaultCapability(role: Role, { autoReview, capabilityProfiles }: DeliberationConfig): string {
  return role === 'change-review' ? autoReview.capability : (capabilityProfiles[0]?.name ?? '')
}
