import type { Context } from '@deepseek-ai/cordis'
import type { SandboxPolicyService } from '@deepseek-ai/dsh-sandbox-policy'
import type { Session } from '@deepseek-ai/dsh-session'
import { optionalService } from './services.ts'
import type { SessionLog } from './sessions.ts'

/** Where a session may write. The swarm's store and session logs hold this shape. */
export type Sandbox = { mode: 'read-only' | 'danger-full-access' } | { mode: 'workspace-write'; roots: string[] }

interface Policy {
  mode: Sandbox['mode']
  workspaceRoot: string
}

const policyOf = (ctx: Context) => optionalService<SandboxPolicyService>(ctx, 'sandboxPolicy')

export function hasSandboxPolicy(ctx: Context): boolean {
  return policyOf(ctx) !== undefined
}

/** A host with no sandbox policy confines nobody. */
export function sandboxOf(ctx: Context, session: Session): Sandbox {
  return fromPolicy(policyOf(ctx)?.resolve({ session }))
}

/** The same for a session that may be cold, which the host's policy cannot be asked about. */
export function loggedSandbox(ctx: Context, { header, events }: SessionLog): Sandbox {
  const mode = events.findLast((event) => event.type === 'sandbox/mode')?.data.mode
  const policy = policyOf(ctx)?.resolve({ mode })
  return fromPolicy(policy && { ...policy, workspaceRoot: header.cwd ?? policy.workspaceRoot })
}

function fromPolicy(policy: Policy | undefined): Sandbox {
  if (!policy) return { mode: 'danger-full-access' }
  const { mode, workspaceRoot } = policy
  return mode === 'workspace-write' ? { mode, roots: [workspaceRoot] } : { mode }
}
