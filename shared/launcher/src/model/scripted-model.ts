import { type Beat, play, type Reply, unlessAborted } from './reply.ts'
import { describeRequest, type ModelRequest, type RequestFacts } from './request.ts'

export type Script = (request: ModelRequest) => string | Reply | Promise<string | Reply>

const TITLE_INSTRUCTION = 'Create a concise title'
const TITLE_WORDS = 6

/** The host sends the human's messages as a JSON array, after one line of instruction. */
function firstWordsOfPrompt(request: ModelRequest): string {
  const [first] = JSON.parse(request.userText.slice(request.userText.indexOf('\n'))) as { text: string }[]
  return first?.text.split(/\s+/, TITLE_WORDS).join(' ') || 'Untitled'
}

/** A model whose replies come from a function. Serve it with `ScriptedAdapter` or `serveModel`. */
export class ScriptedModel {
  /** Every request since the script was set, in order of arrival, without title requests. */
  requests: ModelRequest[] = []
  #script: Script

  constructor(script: Script = () => 'OK') {
    this.#script = script
  }

  /** Swaps the script and forgets the recorded requests. */
  use(script: Script): void {
    this.#script = script
    this.requests = []
  }

  /** Throws when the signal aborts. */
  async *respond(facts: RequestFacts, signal: AbortSignal): AsyncGenerator<Beat> {
    const request = describeRequest(facts)
    if (request.system.startsWith(TITLE_INSTRUCTION)) {
      yield* play({ text: firstWordsOfPrompt(request) }, signal)
      return
    }
    this.requests.push(request)
    let ended = false
    const onAbort = () => {
      request.aborted = !ended
    }
    signal.addEventListener('abort', onAbort)
    try {
      for await (const beat of play(await unlessAborted(this.#replyTo(request), signal), signal)) {
        ended = beat.kind === 'finish' || beat.kind === 'error' || beat.kind === 'cut'
        yield beat
      }
    } finally {
      signal.removeEventListener('abort', onAbort)
      request.aborted = !ended
      request.done = true
    }
  }

  async #replyTo(request: ModelRequest): Promise<Reply> {
    try {
      const reply = await this.#script(request)
      return typeof reply === 'string' ? { text: reply } : reply
    } catch (error) {
      // Plugins fail open, which would hide a mistake in the script.
      console.error('The model script threw:', error)
      return { error: { status: 400, message: `The model script threw: ${String(error)}` } }
    }
  }
}
