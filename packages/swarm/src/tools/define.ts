import { asJson, defineTool } from '@dsh-confer/core/host'
import type { Agent, InferArgs, ParameterSchemaSpec, ToolDefinition } from '@dsh-confer/core/host'
import type { Plugin } from '../plugin.ts'
import { refusal } from '../sessions/refusal.ts'
import type { AskView } from '../wire.ts'
import { cardFor, textFor } from './render.ts'
import { valueSchema, type ExtraShapes } from './value-schema.ts'
import { refused, type ToolValue } from './value.ts'

export interface Call {
  agent: Agent
  callId: string
  signal: AbortSignal
}

export interface SwarmTool<Parameters extends ParameterSchemaSpec = ParameterSchemaSpec> {
  name: string
  description: string
  parameters: Parameters
  describeAsk?: (ask: AskView) => string
  isConcurrencySafe?(args: InferArgs<Parameters>): boolean
  run(args: InferArgs<Parameters>, call: Call): Promise<ToolValue>
}

/** Further fields for a tool's value, which neither the model's text nor the card needs. */
export interface ExtraFields extends ExtraShapes {
  add(toolName: string, value: ToolValue): object
}

/** Checks a tool's arguments against its own parameters, and then lets it share a list with the others. */
export const swarmTool = <const Parameters extends ParameterSchemaSpec>(tool: SwarmTool<Parameters>) =>
  tool as SwarmTool

export function defineSwarmTool({ settings }: Plugin, tool: SwarmTool, extra: ExtraFields): ToolDefinition {
  const { run, describeAsk, ...declaration } = tool
  return defineTool({
    ...declaration,
    output: {
      schema: valueSchema(extra),
      render: (_args, value: unknown) => [{ type: 'text', text: textFor(value as ToolValue, describeAsk) }],
      presentationMeta: (_args, value: unknown) => asJson(cardFor(value as ToolValue)),
    },
    async execute(args, { agent, callId, signal }) {
      if (!settings.get().enabled) return asJson(refused(refusal('swarm-disabled', 'The user has switched swarm off.')))
      if (!agent) return asJson(refused(refusal('service-missing', 'Only a session can use this tool.')))
      return asJson(extra.add(tool.name, await run(args, { agent, callId, signal })))
    },
  })
}
