import { randomBytes, timingSafeEqual } from 'node:crypto'
import type { IncomingMessage, ServerResponse } from 'node:http'
import type {} from '@deepseek-ai/dsh-host-webserver'
import * as v from 'valibot'
import { rejectionOf } from '../host/guard.ts'
import { LocalizedError } from '../outcome/localized-error.ts'
import { messageOf } from '../outcome/outcome.ts'
import type { Runtime } from '../plugin/runtime.ts'
import { maskSecrets } from '../text/index.ts'
import { readJsonBody, RouteError, sendJson, validated } from './http.ts'
import { NO_INPUT } from './inputs.ts'

type Input<T> = v.GenericSchema<unknown, T>
type Handler<T> = (input: T) => object | Promise<object>

interface Route {
  /** Has no content and does nothing, so it needs no token. Its replies have no `ok`. */
  public?: boolean
  serve(input: unknown, response: ServerResponse): Promise<void> | void
  /** The reply of a JSON route. */
  reply?(input: unknown): Promise<object>
}

const Batch = v.object({ paths: v.pipe(v.array(v.string()), v.maxLength(100)) })

/** A plugin's routes under `/<base>/`, all behind one guard. Without a web server, as in headless, none is served. */
export class Routes {
  readonly #runtime: Runtime
  readonly #base: string
  readonly #token = randomBytes(24).toString('base64url')
  readonly #routes = new Map<string, Route>()

  constructor(runtime: Runtime, base: string) {
    this.#runtime = runtime
    this.#base = base
    this.getPublic('boot-token', NO_INPUT, () => ({ ok: true, token: this.#token }))
    this.post('read-many', Batch, async ({ paths }) => ({
      results: await Promise.all(paths.map((path) => this.#read(path))),
    }))
    runtime.ctx.inject(['webServer'], (ctx) => {
      const handler = (request: IncomingMessage, response: ServerResponse) => this.#handle(request, response)
      ctx.effect(() => ctx.webServer.register({ kind: 'prefix', path: `/${base}`, handler }))
    })
  }

  /** `handler` gets the query, whose values are all strings. */
  get<T>(path: string, query: Input<T>, handler: Handler<T>): void {
    this.#routes.set(`GET ${path}`, jsonRoute(query, handler, { ok: true }))
  }

  post<T>(path: string, body: Input<T>, handler: Handler<T>): void {
    this.#routes.set(`POST ${path}`, jsonRoute(body, handler, { ok: true }))
  }

  getPublic<T>(path: string, query: Input<T>, handler: Handler<T>): void {
    this.#routes.set(`GET ${path}`, { ...jsonRoute(query, handler, {}), public: true })
  }

  /** For a reply that is not JSON. */
  getRaw<T>(
    path: string,
    query: Input<T>,
    handler: (query: T, response: ServerResponse) => Promise<void> | void,
  ): void {
    this.#routes.set(`GET ${path}`, { serve: (input, response) => handler(validated(query, input), response) })
  }

  async #handle(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const url = new URL(request.url ?? '', 'http://localhost')
    const route = this.#routes.get(`${request.method} ${url.pathname.slice(this.#base.length + 2)}`)
    try {
      const rejection = rejectionOf(this.#runtime.ctx, request)
      if (rejection !== undefined) throw new RouteError(rejection, rejection === 401 ? 'unauthorized' : 'forbidden')
      if (!route?.public && !this.#hasToken(request, url)) throw new RouteError(401, 'The token is missing or stale.')
      if (!route) throw new RouteError(404, 'There is no such route.')
      const input = request.method === 'POST' ? await readJsonBody(request) : Object.fromEntries(url.searchParams)
      await route.serve(input, response)
    } catch (error) {
      const { status, ...refusal } = refusalOf(error)
      if (response.headersSent) response.end()
      else sendJson(response, status, { ...(!route?.public && { ok: false }), ...refusal })
    }
  }

  /** One GET of a batch. It fails alone. */
  async #read(path: string): Promise<object> {
    try {
      const url = new URL(path, 'http://localhost')
      const route = this.#routes.get(`GET ${url.pathname.slice(1)}`)
      if (!route?.reply) throw new RouteError(404, 'There is no such route.')
      return { ok: true, value: await route.reply(Object.fromEntries(url.searchParams)) }
    } catch (error) {
      return { ok: false, ...refusalOf(error) }
    }
  }

  #hasToken(request: IncomingMessage, url: URL): boolean {
    const given = Buffer.from(String(request.headers[`x-${this.#base}-token`] ?? url.searchParams.get('token')))
    return given.length === this.#token.length && timingSafeEqual(given, Buffer.from(this.#token))
  }
}

function jsonRoute<T>(schema: Input<T>, handler: Handler<T>, envelope: object): Route {
  const reply = async (input: unknown) => handler(validated(schema, input))
  return { reply, serve: async (input, response) => sendJson(response, 200, { ...envelope, ...(await reply(input)) }) }
}

function refusalOf(error: unknown) {
  const zh = error instanceof LocalizedError && error.zh ? { zh: maskSecrets(error.zh) } : {}
  return { status: error instanceof RouteError ? error.status : 500, error: maskSecrets(messageOf(error)), ...zh }
}
