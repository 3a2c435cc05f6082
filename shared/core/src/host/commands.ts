import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CommandDefinition } from '@deepseek-ai/dsh-commands'
import { isFromHuman, textOf } from './messages.ts'
import { optionalService } from './services.ts'
import { isSubagent } from './sessions.ts'

const headlessOptions = (ctx: Context) => optionalService<{ json?: boolean }>(ctx, 'headlessStartup')

/** The process ends with its one Turn, so a command must wait for its work, and its text is all that is shown. */
export const isHeadless = (ctx: Context) => headlessOptions(ctx) !== undefined

/** Registers a slash command, for the Web app's composer and as a headless prompt. */
export function registerCommand(ctx: Context, command: CommandDefinition): void {
  ctx.inject(['commands'], (scope) => {
    scope.commands.register(command)
    runAsPrompt(scope, command.name)
  })
}

/** The same for a command that passes from plugin to plugin. It is gone as soon as the result has been called. */
export function offerCommand(ctx: Context, command: CommandDefinition): () => void {
  let withdraw = () => {}
  // A plugin that is unloading too can register nothing.
  if (ctx.fiber.uid === null) return withdraw
  const fiber = ctx.inject(['commands'], (scope) => {
    withdraw = scope.commands.register(command)
    runAsPrompt(scope, command.name)
  })
  return () => {
    withdraw()
    void fiber.dispose()
  }
}

/** Runs a line as if the user had typed it, and gives the id of its card. */
export async function runCommand(ctx: Context, agent: Agent, line: string, signal: AbortSignal) {
  return (await optionalService<Context['commands']>(ctx, 'commands')?.execute(agent, line, [], signal))?.commandId
}

/** Headless DSH sends any prompt to the model. This runs the command in that Turn instead, with no Step. */
function runAsPrompt(ctx: Context, name: string): void {
  ctx.on(
    'agent/pre-step',
    async ({ agent, messages, signal }, next) => {
      const prompt = isHeadless(ctx) && !isSubagent(agent.session.header) && messages.find(isFromHuman)
      const line = prompt ? textOf(prompt.content).trim() : ''
      const ran = line.split(/\s/, 1)[0] === `/${name}` && (await ctx.commands.execute(agent, line, [], signal))
      if (!ran) return next()

      const { kind, text = '' } = ran.result
      // The host ends stdout with a newline, or with `--json` keeps it for its own events.
      if (kind === 'success' && !headlessOptions(ctx)?.json) process.stdout.write(text)
      else console.warn(text)
      return kind === 'success' ? { kind: 'enter', messages: [] } : { kind: 'reject' }
    },
    { prepend: true },
  )
}
