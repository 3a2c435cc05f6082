import { once } from 'node:events'
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { text } from 'node:stream/consumers'
import { onTestFinished } from 'vitest'

export const KEY = 'planted-advisor-key'

export interface RawRequest {
  url: string | undefined
  headers: IncomingHttpHeaders
  body: unknown
}
export type RawReply = (response: ServerResponse, request: RawRequest) => unknown

/** A string, such as `[DONE]`, is sent as it is. */
export function writeEvents(response: ServerResponse, events: unknown[]): Promise<unknown> {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
  const body = events.map((event) => `data: ${typeof event === 'string' ? event : JSON.stringify(event)}\n\n`).join('')
  return new Promise((resolve) => response.write(body, resolve))
}

export function streams(events: unknown[]): RawReply {
  return (response) => writeEvents(response, events).then(() => response.end())
}

export function json(body: unknown, status = 200, headers = {}): RawReply {
  return (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

/** Gives these replies in turn, and the last one ever after. It closes when the test ends. */
export async function serve(...replies: RawReply[]): Promise<{ url: string; requests: RawRequest[] }> {
  const requests: RawRequest[] = []
  const server = createServer(async (incoming, response) => {
    const body = await text(incoming)
    const request = { url: incoming.url, headers: incoming.headers, body: body && JSON.parse(body) }
    await (replies[requests.push(request) - 1] ?? replies.at(-1))?.(response, request)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, requests }
}
