import type { Agent } from '@deepseek-ai/dsh-agent'
import { isConferTool } from '../../host/registry.ts'
import { CODE_TOOL, listOnlyTools, toolNamesOf } from '../../host/tools.ts'

/** The tool through which the host collects a child's `outputSchema` result. */
const RESULT_TOOL = 'structured_output'

export interface ToolLimits {
  /** Names that the child lacks are ignored. Confer's own tools and code execution are never allowed. */
  allows(name: string): boolean
  /** Leaves the tool list as the parent's, so that a fork keeps its cached prefix. Other tools are still refused. */
  keepListed?: boolean
}

/** Limits what a child can call, and returns the names that are left. */
export function restrictTools(child: Agent, limits: ToolLimits): string[] {
  const { tools } = child.ctx
  const viaCode = toolNamesOf(child).includes(CODE_TOOL)
  if (viaCode) tools.presentAs('native')

  const candidates = toolNamesOf(child).filter((name) => name !== CODE_TOOL && name !== RESULT_TOOL)
  const allowed = candidates.filter((name) => !isConferTool(name) && limits.allows(name))
  tools.guard(({ name }) => {
    if (name === RESULT_TOOL || allowed.includes(name)) return undefined
    return `${name} is refused: this agent may use ${allowed.join(', ') || 'no tools'}.`
  })
  // The guard is what holds. This only spares the model tools that it cannot use.
  if (viaCode || !limits.keepListed) listOnlyTools(child, (name) => name === RESULT_TOOL || allowed.includes(name))
  return allowed
}
