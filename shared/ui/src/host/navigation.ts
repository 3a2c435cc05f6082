import type { HostContext } from './context.ts'

/** Shows a session, or a child session of `parentId`. Resolves to false if the host cannot show it. */
export type OpenSession = (sessionId: string, parentId?: string) => Promise<boolean>

interface ChildAddress {
  parentSessionId: string
  childSessionId: string
  /** The host finds out the real mode when it reads the child. */
  mode: 'unknown'
}

/** DSH 0.2 navigates through `uiWorkspace`. */
interface Workspace {
  openSession?(target: string | ChildAddress): void
}

/** DSH 0.1 navigates through `sessions`. */
interface Sessions {
  open(sessionId: string): void
  refreshSubagents(parentId: string): Promise<void>
}

export function sessionOpener(ctx: HostContext): OpenSession {
  async function open(sessionId: string, parentId?: string) {
    const workspace = ctx.get('uiWorkspace') as Workspace | undefined
    if (workspace?.openSession) {
      workspace.openSession(
        parentId ? { parentSessionId: parentId, childSessionId: sessionId, mode: 'unknown' } : sessionId,
      )
      return
    }
    const sessions = ctx.get('sessions') as Sessions
    // The host finds a child only in its parent's loaded catalogue.
    if (parentId) await sessions.refreshSubagents(parentId)
    sessions.open(sessionId)
  }

  return (sessionId, parentId) =>
    open(sessionId, parentId).then(
      () => true,
      () => false,
    )
}

/** DSH 0.2 shows a file in its sidebar. */
interface Sidebar {
  openResource(address: string, options: { params: { line: number } }): void
}

/** Shows a file, by its absolute path. Rejects if the host cannot. */
export async function openFile(
  ctx: HostContext,
  { sessionId, path, line }: { sessionId: string; path: string; line: number },
) {
  const sidebar = ctx.get('sidebarRight') as Sidebar | undefined
  // DSH 0.1 hands it to the system's own program.
  if (!sidebar) return (ctx.get('workspaces') as { openPath(path: string): Promise<void> }).openPath(path)
  const segments = [sessionId, ...path.split(/[\\/]/)].map(encodeURIComponent)
  sidebar.openResource(`dsh-resource://file/session/${segments.join('/')}`, { params: { line } })
}
