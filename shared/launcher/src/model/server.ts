import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import { messageEvents, type MessagesRequest, readMessagesRequest } from './anthropic-format.ts'
import { type ChatRequest, completion, contentChunk, finishChunk, readChatRequest } from './openai-format.ts'
import type { Content, Finish } from './reply.ts'
import type { RequestFacts } from './request.ts'
import type { ScriptedModel } from './scripted-model.ts'

export interface ModelServer {
  /** A base URL. Append `/<name>` to it, and requests report that name as their `provider`. */
  url: string
  close(): Promise<void>
}

function sendJson(response: ServerResponse, status: number, body: unknown): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body))
}

/** Resolves once the events have left, so that a cut cannot overtake them. */
function sendEvents(response: ServerResponse, events: string[]): Promise<unknown> {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
  return new Promise((resolve) => response.write(events.map((event) => `${event}\n\n`).join(''), resolve))
}

/** One request in one wire format. */
interface Exchange {
  facts: RequestFacts
  send(beat: Content | Finish): Promise<unknown> | void
}

function chatExchange(provider: string, body: unknown, response: ServerResponse): Exchange {
  const chat = body as ChatRequest
  const sent: Content[] = []
  return {
    facts: readChatRequest(provider, chat, response.req.headers),
    send(beat) {
      if (beat.kind !== 'finish') sent.push(beat)
      if (!chat.stream) return beat.kind === 'finish' ? sendJson(response, 200, completion(sent, beat)) : undefined
      if (beat.kind !== 'finish') return sendEvents(response, [`data: ${JSON.stringify(contentChunk(sent))}`])
      return sendEvents(response, [`data: ${JSON.stringify(finishChunk(beat))}`, 'data: [DONE]'])
    },
  }
}

function messagesExchange(provider: string, body: unknown, response: ServerResponse): Exchange {
  const eventsOf = messageEvents()
  const framed = (event: { type: string }) => `event: ${event.type}\ndata: ${JSON.stringify(event)}`
  return {
    facts: readMessagesRequest(provider, body as MessagesRequest, response.req.headers),
    send: (beat) => sendEvents(response, eventsOf(beat).map(framed)),
  }
}

async function answer(model: ScriptedModel, { facts, send }: Exchange, response: ServerResponse) {
  const caller = new AbortController()
  response.on('close', () => caller.abort())
  for await (const beat of model.respond(facts, caller.signal)) {
    if (beat.kind === 'cut') response.destroy()
    else if (beat.kind === 'error') {
      if (beat.retryAfterSeconds !== undefined) response.setHeader('retry-after', beat.retryAfterSeconds)
      sendJson(response, beat.status, { error: { message: beat.message } })
    } else await send(beat)
  }
  response.end()
}

/**
 * Serves a scripted model on a free loopback port, in the formats of OpenAI chat and Anthropic Messages. `modelIds` is
 * what `/models` lists.
 */
export async function serveModel(model: ScriptedModel, modelIds = ['main', 'other']): Promise<ModelServer> {
  async function route(request: IncomingMessage, response: ServerResponse) {
    const path = new URL(request.url ?? '/', 'http://127.0.0.1').pathname
    if (path.endsWith('/models')) {
      return sendJson(response, 200, { object: 'list', data: modelIds.map((id) => ({ id, object: 'model' })) })
    }
    const [, name, endpoint] = /^(?:\/(?!v1\/)([^/]+))?.*\/(chat\/completions|messages)$/.exec(path) ?? []
    if (!endpoint) return sendJson(response, 404, { error: { message: `The scripted model does not serve ${path}` } })
    const open = endpoint === 'messages' ? messagesExchange : chatExchange
    await answer(model, open(name ?? 'deepseek-official', await json(request), response), response)
  }

  const server = createServer((request, response) => {
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy()
      else sendJson(response, 400, { error: { message: String(error) } })
    })
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close')
      server.closeAllConnections()
      await closed
    },
  }
}
