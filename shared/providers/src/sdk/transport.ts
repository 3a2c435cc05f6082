import { guardedFetch } from '@dsh-confer/core/calls'

/** Streamed JSON takes some hundreds of bytes a token, so this is far above the longest answer. */
const REPLY_MIB = 128
const HEAD_CHARS = 8000
const EVENT_LINE = /^(data|event)?:/m
const DONE_LINE = /\ndata: ?\[DONE\]/

interface Dispatcher {
  dispatch(options: object, handler: unknown): boolean
}

/**
 * Node's fetch gives up on a server that is silent for 300 s, as a local model is while it reads a long prompt. This
 * lifts that limit for one request, and still sends it through the process's dispatcher, which has the host's proxy.
 */
const withoutTimeouts: Dispatcher = {
  dispatch(options, handler) {
    const shared = Reflect.get(globalThis, Symbol.for('undici.globalDispatcher.1')) as Dispatcher
    return shared.dispatch({ ...options, headersTimeout: 0, bodyTimeout: 0 }, handler)
  },
}

/** The fetch for one request. It notes what the SDK does not tell about the reply. */
export class Transport {
  /** The server sent `[DONE]`, so the reply is whole even without a finish reason. */
  done = false
  #head = ''

  /** The start of a reply that was no stream of events, such as a web page. */
  get otherBody(): string | undefined {
    return this.#head.trim() && !EVENT_LINE.test(this.#head) ? this.#head : undefined
  }

  readonly fetch: typeof fetch = async (url, init) => {
    const response = await guardedFetch(REPLY_MIB)(url, { ...init, dispatcher: withoutTimeouts } as RequestInit)
    const decoder = new TextDecoder()
    let recent = '\n'
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        controller.enqueue(chunk)
        const text = decoder.decode(chunk, { stream: true })
        if (this.#head.length < HEAD_CHARS) this.#head += text
        recent = recent.slice(-16) + text
        this.done = DONE_LINE.test(recent)
        // Some servers leave the connection open.
        if (this.done) controller.terminate()
      },
    })
    return new Response(response.body?.pipeThrough(watch), response)
  }
}
