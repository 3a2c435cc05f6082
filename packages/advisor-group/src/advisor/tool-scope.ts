import { readOnlyTools } from '@dsh-confer/core/calls'
import type { ToolScope } from '../config/tool-scope.ts'

/** An agent that an advisor started would carry the host's prompt and unmasked results to the advisor's provider. */
const DELEGATING =
  /^(?:subagent|spawn_|workflow|ralph|(?:session_)?send_message|(?:interrupt|wait)_agent|schedule|team_)/

export function isReadOnly(tool: string): boolean {
  return readOnlyTools({ seesImages: false }).includes(tool)
}

export function isInScope(scope: ToolScope, tool: string): boolean {
  if (scope === 'all') return !DELEGATING.test(tool)
  return scope === 'readonly' && isReadOnly(tool)
}
