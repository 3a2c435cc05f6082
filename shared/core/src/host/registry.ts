import type { Context } from '@deepseek-ai/cordis'
import type { Session } from '@deepseek-ai/dsh-session'
import { ownerOf } from './sessions.ts'

interface Registry {
  children: WeakSet<Session>
  toolNames: Set<string>
  keys?: Set<string>
}

/** Each plugin bundles its own copy of core, of any version. They meet here, so this shape may only gain fields. */
const registry = ((globalThis as Record<symbol, Registry | undefined>)[Symbol.for('dsh-confer.registry')] ??= {
  children: new WeakSet(),
  toolNames: new Set(),
})

/** The keys that any plugin has read from the host's store or saved there, kept so that all can mask them. */
export const heldKeys = (registry.keys ??= new Set())

export function markConferChild(session: Session): void {
  registry.children.add(session)
}

/** Whether any Confer plugin started this session, or one that it descends from. */
export function isConferChild(ctx: Context, session: Session): boolean {
  const owner = ownerOf(ctx, session)
  return registry.children.has(session) || (owner !== undefined && isConferChild(ctx, owner))
}

export function markConferTool(name: string): void {
  registry.toolNames.add(name)
}

export function isConferTool(name: string): boolean {
  return registry.toolNames.has(name)
}

/** One value for all copies of core, made by whichever asks first. Its shape, too, may only gain fields. */
export function sharedState<T>(name: string, create: () => T): T {
  return ((globalThis as Record<symbol, T | undefined>)[Symbol.for(`dsh-confer.${name}`)] ??= create())
}
