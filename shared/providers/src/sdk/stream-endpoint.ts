import { InvalidResponseDataError, type LanguageModelV4CallOptions } from '@ai-sdk/provider'
import { attributionHeaders, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import type { Effort, Endpoint } from '../types.ts'
import { traitsOf } from './catalogue.ts'
import { serverFailure, toFailure } from './failure.ts'
import { openModel, type Call } from './open-model.ts'
import { toPrompt } from './prompt.ts'
import { quirkIn, type Quirk } from './quirks.ts'
import { Reply } from './reply.ts'
import { Transport } from './transport.ts'
import { partsOf } from './whole-reply.ts'

/** An endpoint, and what is kept for it between requests. */
export interface Served {
  endpoint: Endpoint
  /** For a provider that wants a session's id with a request that has none. */
  session: string
  quirks: ReadonlySet<Quirk>
}

/** Never throws: every stream ends in one `finish` chunk. Only a request refused for a quirk is sent again. */
export async function* streamEndpoint(served: Served, options: GenerateOptions): AsyncIterable<StreamChunk> {
  const { endpoint } = served
  // The request has its own controller, since fetch changes the reason that it is aborted with.
  const request = new AbortController()
  const abort = () => request.abort()
  const reply = new Reply(options.maxTokens)
  options.signal?.addEventListener('abort', abort)
  try {
    options.signal?.throwIfAborted()
    const { stream, transport, reread } = await connect(served, { ...options, signal: request.signal })
    for await (const part of stream) {
      if (part.type === 'error' && !isMissingFinishReason(part.error)) throw part.error
      if (part.type !== 'finish') yield* reply.accept(part)
      else if (!transport.otherBody) return yield* reply.finish(part, transport.done)
    }
    const { otherBody } = transport
    if (!otherBody) return yield* reply.fail(reply.endedEarly)
    const whole = await reread(otherBody).catch(() => undefined)
    if (!whole) return yield* reply.fail(serverFailure({ status: 200, body: otherBody }, endpoint))
    for (const part of partsOf(whole)) yield* part.type === 'finish' ? reply.finish(part, true) : reply.accept(part)
  } catch (error) {
    if (options.signal?.aborted) {
      yield* reply.end({ kind: 'aborted', failure: { code: 'ABORTED', message: 'The request was stopped.' } })
    } else {
      yield* reply.fail(toFailure(error, endpoint, reply.started))
    }
  } finally {
    options.signal?.removeEventListener('abort', abort)
    abort()
  }
}

/** The SDK follows this error with its `finish` part, which has the usage. */
function isMissingFinishReason(error: unknown): boolean {
  return InvalidResponseDataError.isInstance(error) && error.data === undefined
}

/** A quirk is remembered once the server has accepted a request with it. */
async function connect(served: Served, options: GenerateOptions) {
  const { endpoint } = served
  const session = options.sessionId ?? served.session
  const quirks = new Set(served.quirks)
  const call = { endpoint, quirks, effort: options.reasoningEffort as Effort | undefined, cap: options.maxTokens }
  /** Has the SDK read the body of a server that ignored `stream`. Nothing is sent. */
  const reread = async (body: string) => {
    const { model, request } = await prepare({ ...call, fetch: async () => new Response(body) }, options, session)
    return model.doGenerate(request)
  }
  for (;;) {
    const transport = new Transport()
    try {
      const { model, request } = await prepare({ ...call, fetch: transport.fetch }, options, session)
      const { stream } = await model.doStream(request)
      served.quirks = new Set([...served.quirks, ...quirks])
      return { stream, transport, reread }
    } catch (error) {
      const quirk = endpoint.protocol === 'openai' && quirkIn(toFailure(error, endpoint), quirks)
      if (!quirk) throw error
      quirks.add(quirk)
    }
  }
}

async function prepare(call: Call, options: GenerateOptions, session: string) {
  const { model, options: shaped } = await openModel(call)
  const sessionHeader = call.endpoint.preset?.sessionHeader
  const request: LanguageModelV4CallOptions = {
    ...shaped,
    prompt: toPrompt(options, call.effort !== 'off' && traitsOf(call.endpoint).wantsReasoningBack),
    includeRawChunks: true,
    tools: options.tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: parameters,
    })),
    temperature: options.temperature,
    stopSequences: options.stop,
    headers: { ...attributionHeaders(), ...(sessionHeader && { [sessionHeader]: session }) },
    abortSignal: options.signal,
  }
  return { model, request }
}
