import { isAbsolute, relative, sep } from 'node:path'
import type { Sandbox } from '@dsh-confer/core/host'

/**
 * Whether a Turn could do what the sender of its message could not. Against a read-only sender it always could:
 * a read-only receiver may still have tools that run outside the sandbox, or be granted an escalation.
 */
export function allowsMore(receiver: Sandbox, sender: Sandbox): boolean {
  if (sender.mode !== 'workspace-write') return sender.mode === 'read-only'
  if (receiver.mode !== 'workspace-write') return receiver.mode !== 'read-only'
  return receiver.roots.some((root) => !sender.roots.some((allowed) => isInside(root, allowed)))
}

function isInside(path: string, parent: string): boolean {
  const route = relative(parent, path)
  return !isAbsolute(route) && route.split(sep)[0] !== '..'
}
