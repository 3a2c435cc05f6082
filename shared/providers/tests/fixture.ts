import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { BlockAssembler, createUserMessage } from '@deepseek-ai/dsh-llm'
import { Runtime } from '@dsh-confer/core/plugin'
import { startServices } from '@dsh-confer/testkit'
import { onTestFinished } from 'vitest'
import { Router } from '../src/index.ts'

export const KEY = 'planted-advisor-key'

export function writeEvents(response, events) {
  if (!response.headersSent) response.writeHead(200, { 'content-type': 'text/event-stream' })
  const body = events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('')
  return new Promise((resolve) => response.write(body, resolve))
}

export const streams = (events) => (response) => writeEvents(response, events).then(() => response.end())

export function json(body, status = 200, headers = {}) {
  return (response) =>
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
}

/** A loopback provider that gives these replies in turn, and the last one ever after. */
export async function serve(...replies) {
  const requests = []
  const server = createServer(async (request, response) => {
    const body = await text(request)
    requests.push({ url: request.url, headers: request.headers, body: body && JSON.parse(body) })
    await (replies[requests.length - 1] ?? replies.at(-1))(response)
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => {
    server.closeAllConnections()
    server.close()
  })
  return { url: `http://127.0.0.1:${server.address().port}`, requests }
}

/** Real host services with a router mounted as a plugin would mount it. */
export async function startHost(options = {}) {
  const services = await startServices(options)
  onTestFinished(() => services.dispose())
  let parts
  const plugin = await services.ctx.plugin({
    inject: ['llm'],
    apply(ctx) {
      parts = { runtime: new Runtime(ctx, 'advisor-group'), router: new Router(ctx) }
    },
  })

  async function route(entry) {
    const outcome = await parts.router.route(advisor(entry))
    if (!outcome.ok) throw new Error(outcome.failure.message)
    return outcome.value
  }

  async function stream(request, onChunk = (_chunk) => {}) {
    const reply = new BlockAssembler()
    const messages = [createUserMessage({ content: [{ type: 'text', text: 'How?' }], source: { kind: 'user' } })]
    for await (const chunk of services.ctx.llm.stream({ messages, ...request })) {
      reply.push(chunk)
      onChunk(chunk)
    }
    return reply
  }

  return { ...parts, services, plugin, route, stream, ask: async (entry) => stream(await route(entry)) }
}

export function advisor(fields) {
  return { id: 'a', provider: 'custom', model: 'some-model', ...fields }
}
