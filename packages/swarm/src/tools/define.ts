import { defineTool } from '@dsh-confer/core/host'
import type { Agent, InferArgs, ParameterSchemaSpec, ToolDefinition } from '@dsh-confer/core/host'
import { refusal } from '../refusal.ts'
import type { Swarm } from '../swarm.ts'
import type { AskView } from '../wire.ts'
import { cardFor, textFor } from './render.ts'
import { refused, type ToolValue } from './value.ts'

export interface Call {
  agent: Agent
  callId: string
  signal: AbortSignal
}

interface SwarmTool<Parameters extends ParameterSchemaSpec> {
  name: string
  description: string
  parameters: Parameters
  describeAsk?: (ask: AskView) => string
  run(args: InferArgs<Parameters>, call: Call): Promise<ToolValue>
}

/** The host refuses `undefined` at any depth. */
const toJson = (value: object) => JSON.parse(JSON.stringify(value)) as never

export function swarmTool<const Parameters extends ParameterSchemaSpec>(
  { settings }: Swarm,
  { run, describeAsk, ...declaration }: SwarmTool<Parameters>,
): ToolDefinition {
  return defineTool({
    ...declaration,
    output: {
      schema: { type: 'json' },
      render: (_args, value: unknown) => [{ type: 'text', text: textFor(value as ToolValue, describeAsk) }],
      presentationMeta: (_args, value: unknown) => toJson(cardFor(value as ToolValue)),
    },
    async execute(args, { agent, callId, signal }) {
      if (!settings.get().enabled) return toJson(refused(refusal('swarm-disabled', 'The user has switched swarm off.')))
      if (!agent) return toJson(refused(refusal('service-missing', 'Only a session can use this tool.')))
      return toJson(await run(args, { agent, callId, signal }))
    },
  })
}
