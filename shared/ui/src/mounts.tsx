import type { ComponentType } from 'preact'
import type { Client } from './environment.ts'
import type { HostContext, SlotEntry } from './host/context.ts'
import { island, type IslandView } from './host/island.tsx'
import { claimMessages, messageKind, useMessageProps, type MessageProps, type StandsOut } from './host/messages.ts'
import { useAnswerMarkProps, useCommandCardProps, useSessionProps, useToolCardProps } from './host/props.ts'
import type { AnswerMarkProps, CommandCardProps, SessionProps, ToolCardProps } from './host/props.ts'
import { foldsTurns, TURN_TAIL, useLastAnswer, useTurnCalls, useTurnCommands, type HostTurnProps } from './host/turn.ts'

/** Puts one view into one of the host's slots. */
export type Mount = (ctx: HostContext, client: Client) => void

/** After the host's own entries in a list slot. */
const ORDER = 50
/** Marks follow the lines of the runs that led to the answer. */
const MARK_ORDER = 51
/** Above the host's queue, which is drawn as part of the composer. */
const DOCK_ORDER = 15

export function mountIn<HostProps, Props extends object>(
  entry: SlotEntry,
  view: IslandView<HostProps, Props>,
  isWanted?: (ctx: HostContext) => boolean,
): Mount {
  return (ctx, client) => {
    const placed = entry.key ? entry : { id: `confer-${client.id}`, order: ORDER, ...entry }
    ctx.slots.inject(entry.name, () =>
      isWanted?.(ctx) === false ? () => {} : ctx.slots.register(placed, island(ctx, client, view)),
    )
  }
}

function together(...mounts: (Mount | undefined)[]): Mount {
  return (ctx, client) => mounts.forEach((mount) => mount?.(ctx, client))
}

/** Draws each of a finished Turn's items under its answer, on a host that folds the Turn's work away. */
function underAnswer<Props extends object>(
  id: string | undefined,
  Line: ComponentType<Props>,
  useItems: (host: HostTurnProps) => Props[],
): Mount {
  const View = ({ items }: { items: Props[] }) => items.map((item) => <Line {...item} />)
  const useProps = (host: HostTurnProps) => ({ items: useItems(host) })
  return mountIn({ name: TURN_TAIL, ...(id ? { id } : { order: MARK_ORDER }) }, { View, useProps }, foldsTurns)
}

/** Replaces the host's row for calls of one tool. `Line` stands for the card once the host has folded it away. */
export function toolCard(name: string, View: ComponentType<ToolCardProps>, Line?: typeof View): Mount {
  return together(
    mountIn(
      { name: 'tool.call.toolview', key: name },
      {
        View,
        useProps: useToolCardProps,
        identity: (call) => `${call.sessionId} ${call.callId}`,
        plainText: (call) => call.result?.text ?? name,
      },
    ),
    Line && underAnswer(`confer-tool-${name}`, Line, (host) => useTurnCalls(host, name)),
  )
}

/** The same for a slash command, named without the slash. The host folds only one that ran during a Turn. */
export function commandCard(name: string, View: ComponentType<CommandCardProps>, Line?: typeof View): Mount {
  return together(
    mountIn(
      { name: 'conversation.chat.commandview', key: name },
      {
        View,
        useProps: useCommandCardProps,
        identity: (command) => `${command.sessionId} ${command.commandId}`,
        plainText: (command) => command.result?.text ?? `/${name} ${command.args}`,
      },
    ),
    Line && underAnswer(`confer-command-${name}`, Line, (host) => useTurnCommands(host, name)),
  )
}

/** Sits above the composer of the open session. One per plugin. */
export function dock(View: ComponentType<SessionProps>): Mount {
  return mountIn(
    { name: 'conversation.input.dock', order: DOCK_ORDER },
    { View, useProps: useSessionProps, identity: (session) => session.sessionId },
  )
}

/** Sits under the answer of each finished Turn. One per plugin. */
export function answerMark(View: ComponentType<AnswerMarkProps>): Mount {
  return together(
    underAnswer(undefined, View, useLastAnswer),
    mountIn(
      { name: 'conversation.chat.assistant-actions' },
      { View, useProps: useAnswerMarkProps, identity: (answer) => `${answer.sessionId} ${answer.messageId}` },
      (ctx) => !foldsTurns(ctx),
    ),
  )
}

/** Draws the messages that a plugin injects, on a host that would hide them or leave out their summary. */
export function messageRow(plugin: string, View: ComponentType<MessageProps>, standsOut: StandsOut): Mount {
  const name = 'conversation.chat.node'
  return together(
    mountIn({ name, key: messageKind(plugin) }, { View, useProps: useMessageProps, plainText: ({ text }) => text }),
    (ctx) => ctx.slots.inject(name, () => claimMessages(ctx, plugin, standsOut)),
  )
}
