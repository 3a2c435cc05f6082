import { attributionHeaders, type GenerateOptions, type StreamChunk } from '@deepseek-ai/dsh-llm'
import { EFFORTS } from '../efforts.ts'
import type { Endpoint } from '../types.ts'
import { toFailure } from './failure.ts'
import { openModel } from './open-model.ts'
import { toPrompt } from './prompt.ts'
import { endedEarly, Reply } from './reply.ts'

/** Makes one request. It never throws or retries: every stream ends in one `finish` chunk. */
export async function* streamEndpoint(
  endpoint: Endpoint,
  options: GenerateOptions,
  session: string,
): AsyncIterable<StreamChunk> {
  const reply = new Reply()
  // The request has its own controller, since fetch changes the reason that it is aborted with.
  const request = new AbortController()
  const abort = () => request.abort()
  options.signal?.addEventListener('abort', abort)
  try {
    options.signal?.throwIfAborted()
    for await (const part of await send(endpoint, { ...options, signal: request.signal }, session)) {
      if (part.type === 'error') throw part.error
      yield* reply.accept(part)
      if (part.type === 'finish') return
    }
    yield* reply.end({ kind: 'error', failure: endedEarly(reply.started) })
  } catch (error) {
    if (options.signal?.aborted) {
      yield* reply.end({ kind: 'aborted', failure: { code: 'ABORTED', message: 'The request was stopped.' } })
    } else {
      yield* reply.end({ kind: 'error', failure: toFailure(error, endpoint.key, reply.started) })
    }
  } finally {
    options.signal?.removeEventListener('abort', abort)
    abort()
  }
}

async function send(endpoint: Endpoint, options: GenerateOptions, session: string) {
  const thinking = EFFORTS.find((effort) => effort === options.reasoningEffort) ?? endpoint.thinking
  const { model, defaults } = await openModel(endpoint, thinking)
  const sessionHeader = endpoint.preset?.sessionHeader
  const { stream } = await model.doStream({
    ...defaults,
    prompt: toPrompt(options),
    tools: options.tools?.map(({ name, description, parameters }) => ({
      type: 'function',
      name,
      description,
      inputSchema: parameters,
    })),
    temperature: options.temperature ?? endpoint.temperature,
    maxOutputTokens: options.maxTokens ?? endpoint.maxTokens ?? defaults.maxOutputTokens,
    stopSequences: options.stop,
    headers: { ...attributionHeaders(), ...(sessionHeader && { [sessionHeader]: session }) },
    abortSignal: options.signal,
  })
  return stream
}
