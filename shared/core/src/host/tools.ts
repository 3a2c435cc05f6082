import type { Agent } from '@deepseek-ai/dsh-agent'
import type {} from '@deepseek-ai/dsh-tools'

/** Runs the model's own code. Presets that use it list no other tool. */
export const CODE_TOOL = 'run_code'

/** The host's own index of an agent's tools. It is not public, but `schemas` copies every schema at each call. */
interface ToolIndex {
  view?(agent: Agent): { visible: Map<string, unknown>; restrictableNames: Set<string> }
}

const indexOf = (agent: Agent) => (agent.ctx.tools as unknown as ToolIndex).view?.(agent)

export function toolNamesOf(agent: Agent): string[] {
  const visible = indexOf(agent)?.visible
  return visible ? [...visible.keys()] : agent.ctx.tools.schemas(agent).map((tool) => tool.name)
}

/** Shows an agent's model only the tools that `keeps` accepts. This is no restriction: add a guard for that. */
export function listOnlyTools(agent: Agent, keeps: (name: string) => boolean): void {
  const hidden = toolNamesOf(agent).filter((name) => !keeps(name))
  // This spares the host a copy of each hidden schema for each Step. It cannot hide an agent's own tools.
  const inherited = indexOf(agent)?.restrictableNames
  if (inherited) agent.ctx.tools.restrict({ allow: [...inherited].filter(keeps) })

  agent.ctx.on('system-prompt/assemble', async (_assembly, _context, next) => {
    const assembly = await next()
    const sections = assembly.sections.filter((section) => !hidden.some((name) => section.name === `tool:${name}`))
    return { ...assembly, sections, tools: assembly.tools.filter(({ name }) => keeps(name)) }
  })
}

/** The path that a call of one of the host's file tools writes. */
export function fileWrittenBy({ name, arguments: args }: { name: string; arguments: unknown }): string | undefined {
  const { file_path, path, command } = (args ?? {}) as Record<string, unknown>
  const isEditor = name === 'str_replace_editor' && command !== 'view'
  const written = name === 'write' || name === 'edit' ? file_path : isEditor && path
  return typeof written === 'string' ? written : undefined
}
