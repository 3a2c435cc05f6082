// Worker threads load this file and cannot resolve the host's packages, so it imports only types.
import type { Session } from '@deepseek-ai/dsh-session'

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

export function isMarkedChild(session: Session): boolean {
  return registry.children.has(session)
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
