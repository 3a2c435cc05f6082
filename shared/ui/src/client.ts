import { createApi } from './api.ts'
import type { Client } from './environment.ts'
import { languageOf, REQUIRED_SERVICES, type HostContext } from './host/context.ts'
import { sessionOpener } from './host/navigation.ts'
import type { Mount } from './mounts.tsx'
import { sharedStyles } from './styles/index.ts'

interface ClientOptions {
  /** The plugin's row id, which is also its settings namespace. */
  id: string
  /** The first segment of the plugin's routes, without slashes. */
  base: string
  /** The plugin's own style sheet. */
  css?: string
  mounts: Mount[]
}

/** Gives the two exports that the host expects of a client bundle. */
export function defineClient({ id, base, css = '', mounts }: ClientOptions) {
  function apply(ctx: HostContext): void {
    const api = createApi(base, () => languageOf(ctx))
    const client: Client = { id, api, pollers: new Map(), openSession: sessionOpener(ctx), host: ctx }
    ctx.effect(() => {
      const style = document.createElement('style')
      style.textContent = sharedStyles(id) + css
      document.head.append(style)
      return () => style.remove()
    })
    for (const mount of mounts) mount(ctx, client)
  }
  return { inject: REQUIRED_SERVICES, apply }
}
