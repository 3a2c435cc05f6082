import type { IncomingMessage } from 'node:http'
import type { Context } from '@deepseek-ai/cordis'
import { optionalService } from './services.ts'

interface Connection {
  /** DSH 0.2's login. Other plugins can add kinds of peer, who must not read the owner's sessions through us. */
  admit?(request: IncomingMessage): { rejection?: number; peer?: { principal: { kind: string } } }
}

const LOOPBACK_ADDRESS = /^(?:::1|(?:::ffff:)?127(?:\.\d+){3})$/
const LOOPBACK_HOST = /^(?:localhost|\[::1\]|127(?:\.\d+){3})(?::\d+)?$/i

export function hostGuardsRequests(ctx: Context): boolean {
  return optionalService<Connection>(ctx, 'connection')?.admit !== undefined
}

/** The status with which to turn a request away, if it does not come from the host's own page. */
export function rejectionOf(ctx: Context, request: IncomingMessage): number | undefined {
  const { host = '', origin, 'sec-fetch-site': site = 'none' } = request.headers
  // Before the login, whose cookie a browser also sends from a page on another port.
  if (site !== 'same-origin' && site !== 'none') return 403

  const connection = optionalService<Connection>(ctx, 'connection')
  if (connection?.admit) {
    const { rejection, peer } = connection.admit(request)
    return rejection ?? (peer?.principal.kind === 'owner' ? undefined : 403)
  }
  // The Host header too, since a hostile name can be made to resolve to loopback.
  const local = LOOPBACK_ADDRESS.test(request.socket.remoteAddress ?? '') && LOOPBACK_HOST.test(host)
  return local && (origin === undefined || origin === `http://${host}`) ? undefined : 403
}
