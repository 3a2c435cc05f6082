import type { Context } from '@deepseek-ai/cordis'
import * as sessions from '@deepseek-ai/dsh-session'

/** The host refuses a log with an event type that it does not know. False if it cannot be taught these. */
export function acceptEventTypes(ctx: Context, types: string[]): boolean {
  const known: unknown = Reflect.get(sessions, 'KNOWN_SESSION_EVENT_TYPES')
  if (!(known instanceof Set)) return false
  ctx.effect(() => {
    const added = types.filter((type) => !known.has(type))
    for (const type of added) known.add(type)
    return () => added.forEach((type) => known.delete(type))
  })
  return true
}
