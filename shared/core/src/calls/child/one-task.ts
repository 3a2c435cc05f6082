import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ContentBlock, Message, UserMessage } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { eventsOf } from '../../host/log.ts'
import { markOf, textOf } from '../../host/messages.ts'
import { isFromUserOrAgent, onChildResumed } from '../../host/subagents.ts'

/** Logs hold this text, and `wasOurChild` reads them, so it must never change. */
const STAND_IN_TEXT = 'Give a second opinion.'

/**
 * The host takes a child's prompt for the user's words, and acts on the session links and skill names in it. Ours
 * quotes tool output, so the host is shown this one.
 */
export const STAND_IN: ContentBlock[] = [{ type: 'text', text: STAND_IN_TEXT }]

/**
 * Gives a child that starts with `STAND_IN` its real prompt, and no other task: what the user or an agent sends it
 * later is dropped. `pickContext` decides what it gets of the host's context, such as the workspace's instructions.
 */
export function giveOneTask(
  child: Agent,
  prompt: ContentBlock[],
  pickContext: (context: UserMessage[]) => UserMessage[],
): void {
  let taskTurn: number | undefined
  child.ctx.on(
    'agent/pre-step',
    async ({ messages, turn }, next) => {
      const standIn = taskTurn === undefined ? messages.find(isStandIn) : undefined
      taskTurn ??= turn
      if (turn !== taskTurn) return { kind: 'enter', messages: [] }

      const decision = await next()
      if (decision.kind !== 'enter') return decision
      const ours = decision.messages.filter(markOf)
      // The host adds context for the skills and sessions that such a message names, so that goes too.
      const isInterrupted = messages.some((message) => message !== standIn && isFromUserOrAgent(message))
      const context = isInterrupted
        ? []
        : decision.messages.filter((message) => !markOf(message) && !isStandIn(message))
      // The task goes last, because a small model answers whatever it read last.
      const task = standIn ? [{ ...standIn, content: prompt }] : []
      return { ...decision, messages: [...pickContext(context), ...ours, ...task] }
    },
    { prepend: true },
  )
}

/**
 * A child's limits end with its run, and a host that resumes it gives it the default tools and prompt. So no child of
 * any Confer plugin, of any version, may be resumed.
 */
export function refuseToResumeChildren(ctx: Context): void {
  onChildResumed(ctx, (child) => {
    if (wasOurChild(child.session)) throw new Error('This agent gave one second opinion, and cannot be started again.')
  })
}

/** Only our children are sent the stand-in and never read it. */
function wasOurChild(session: Session): boolean {
  const events = eventsOf(session)
  const read = events.flatMap((event) => (event.type === 'user/message' && isStandIn(event.data) ? event.data.id : []))
  const sent = events.flatMap((event) => (event.type === 'agent/inbox/spliced' ? event.data.inserted : []))
  return sent.some((message) => isStandIn(message) && !read.includes(message.id))
}

function isStandIn(message: Message): boolean {
  return message.source.kind === 'user' && textOf(message.content) === STAND_IN_TEXT
}
