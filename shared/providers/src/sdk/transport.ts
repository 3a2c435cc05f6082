import { guardedFetch } from '@dsh-confer/core/calls'

/** Streamed JSON takes some hundreds of bytes a token, so this is far above the longest answer. */
const REPLY_MIB = 128
const EVENT_LINE = /\n(data|event)?:/
const DONE_LINE = /\ndata: ?\[DONE\]/

/** The fetch for one request. It notes what the SDK does not tell about the reply. */
export class Transport {
  /** The server sent `[DONE]`, so the reply is whole even without a finish reason. */
  done = false
  #isStream = false
  #body = ''

  /** A reply that was no stream of events: an answer in one piece, an error or a web page. */
  get otherBody(): string | undefined {
    return this.#body.trim() && !this.#isStream ? this.#body : undefined
  }

  readonly fetch: typeof fetch = async (url, init) => {
    const response = await guardedFetch(REPLY_MIB)(url, init)
    const decoder = new TextDecoder()
    let recent = '\n'
    const watch = new TransformStream<Uint8Array, Uint8Array>({
      transform: (chunk, controller) => {
        controller.enqueue(chunk)
        const text = decoder.decode(chunk, { stream: true })
        recent = recent.slice(-16) + text
        this.#isStream ||= EVENT_LINE.test(recent)
        if (!this.#isStream) this.#body += text
        this.done = DONE_LINE.test(recent)
        // Some servers leave the connection open.
        if (this.done) controller.terminate()
      },
    })
    return new Response(response.body?.pipeThrough(watch), response)
  }
}
