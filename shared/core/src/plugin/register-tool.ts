import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { markConferTool } from '../host/registry.ts'
import { isConferChild } from '../host/sessions.ts'
import { withoutBlanks } from './blank-arguments.ts'
import type { Runtime } from './runtime.ts'

/** Registers a tool that no Confer child can call, so that second opinions never ask for second opinions. */
export function registerTool(runtime: Runtime, tool: ToolDefinition): () => void {
  markConferTool(tool.name)
  const { name, description, parameters } = tool
  runtime.toolChars.set(name, JSON.stringify({ name, description, parameters }).length)
  const unregister = runtime.ctx.tools.register({
    ...tool,
    async execute(args, execution) {
      if (execution.agent && isConferChild(runtime.ctx, execution.agent.session)) {
        throw new Error(`${tool.name} is not available to an agent that is itself giving a second opinion.`)
      }
      // The host checks the arguments inside `execute`, so it never sees a blank one.
      return runtime.track(tool.execute(withoutBlanks(args, tool.parameters), execution))
    },
  })
  return () => {
    runtime.toolChars.delete(name)
    unregister()
  }
}
