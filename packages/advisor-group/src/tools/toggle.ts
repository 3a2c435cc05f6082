import { defineTool, shape, type ToolDefinition } from '@dsh-confer/core/host'
import type { Settings } from '@dsh-confer/core/settings'
import type { Config } from '../config/config.ts'

export function toggleTool(settings: Settings<Config>): ToolDefinition {
  return defineTool({
    name: 'toggle_advisor_group',
    description: 'Switch the advisor group on or off for every session, and save that. Only when the user asks.',
    parameters: { enabled: { type: 'boolean', description: 'Omit to flip it.' } },
    output: {
      schema: shape.object({ enabled: { type: 'boolean', required: true } }),
      render: (_args, { enabled }) => [{ type: 'text', text: `The advisor group is ${enabled ? 'on' : 'off'}.` }],
    },
    async execute({ enabled = !settings.get().enabled }) {
      await settings.write([{ path: ['enabled'], value: enabled }])
      return { enabled }
    },
  })
}
