import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CommandDefinition } from '@deepseek-ai/dsh-commands'
import { optionalService } from './services.ts'

export function registerCommand(ctx: Context, command: CommandDefinition): void {
  ctx.inject(['commands'], ({ commands }) => void commands.register(command))
}

/** Runs a line as if the user had typed it, and gives the id of its card. */
export async function runCommand(ctx: Context, agent: Agent, line: string, signal: AbortSignal) {
  return (await optionalService<Context['commands']>(ctx, 'commands')?.execute(agent, line, [], signal))?.commandId
}
