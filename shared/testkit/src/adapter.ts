import {
  CallId,
  type ContentBlock,
  type GenerateOptions,
  LlmAdapter,
  LlmError,
  type LlmResolvedModelInfo,
  type Message,
  ReasoningEffortId,
  type StreamChunk,
} from '@deepseek-ai/dsh-llm'
import {
  type Beat,
  type Content,
  type RequestFacts,
  type ScriptedModel,
  type SeenMessage,
  seenMessage,
  toolNameOf,
} from '@dsh-confer/launcher/model'

export interface ModelSpec {
  id: string
  name?: string
  /** Without any, the host refuses a request that names an effort. */
  efforts?: string[]
  defaultEffort?: string
  images?: boolean
  contextWindow?: number
}

/** Models by provider id. */
export type Catalog = Record<string, ModelSpec[]>

function textOf(blocks: ContentBlock[], type: 'text' | 'reasoning' = 'text'): string {
  return blocks.map((block) => (block.type === type ? block.text : '')).join('')
}

function readMessage({ role, content }: Message, earlier: SeenMessage[]): SeenMessage {
  const toolResults = content
    .filter((block) => block.type === 'tool-result')
    .map((block) => ({
      callId: block.toolCallId,
      name: toolNameOf(block.toolCallId, earlier),
      text: textOf(block.content),
      isError: block.isError ?? false,
    }))
  if (toolResults.length > 0) {
    return seenMessage('tool', { toolResults, text: toolResults.map((result) => result.text).join('\n') })
  }
  return seenMessage(role, {
    text: textOf(content),
    reasoning: textOf(content, 'reasoning'),
    images: content.filter((block) => block.type === 'image').length,
    toolCalls: content
      .filter((block) => block.type === 'tool-call')
      .map((call) => ({ id: call.id, name: call.name, arguments: call.arguments })),
  })
}

function readRequest(options: GenerateOptions): RequestFacts {
  const messages: SeenMessage[] = []
  for (const message of options.messages) messages.push(readMessage(message, messages))
  const { provider, model, system = '', tools = [], temperature, maxTokens, sessionId, reasoningEffort } = options
  return {
    provider,
    model,
    system,
    messages,
    tools,
    temperature,
    maxTokens,
    sessionId,
    effort: reasoningEffort,
    raw: options,
  }
}

/** The codes that the host's own adapters give, on which its retry policy depends. */
function errorCode(status: number): string {
  if (status === 401 || status === 403) return 'AUTH'
  if (status === 400 || status === 413) return 'INVALID_REQUEST'
  if (status === 429) return 'RATE_LIMIT'
  return status >= 500 ? 'SERVER' : `HTTP_${status}`
}

function* appendContent(content: Content, blocks: ContentBlock[]): Generator<StreamChunk> {
  if (content.kind === 'tool-call') {
    const { name, arguments: json } = content.call
    const id = CallId(content.call.id)
    const index = blocks.push({ type: 'tool-call', id, name, arguments: json }) - 1
    yield { type: 'block-start', index, blockType: 'tool-call' }
    yield { type: 'tool-call-delta', index, id, name, argumentsDelta: json }
    return
  }
  const open = blocks.at(-1)
  if (open?.type === content.kind) {
    open.text += content.text
  } else {
    blocks.push({ type: content.kind, text: content.text })
    yield { type: 'block-start', index: blocks.length - 1, blockType: content.kind }
  }
  yield { type: `${content.kind}-delta`, index: blocks.length - 1, text: content.text }
}

/** Blocks overlap and all end together, as they do on the host's DeepSeek route. */
function* chunksOf(beat: Beat, blocks: ContentBlock[]): Generator<StreamChunk> {
  switch (beat.kind) {
    case 'cut':
      throw new LlmError('The stream was cut', 'TRANSPORT')
    case 'error':
      throw new LlmError(beat.message, errorCode(beat.status), {
        status: beat.status,
        providerRetryAfterMs: beat.retryAfterSeconds ? beat.retryAfterSeconds * 1000 : undefined,
      })
    case 'finish':
      for (const [index, block] of blocks.entries()) yield { type: 'block-end', index, block }
      if (beat.usage) yield { type: 'usage', usage: beat.usage }
      if (blocks.length === 0 && beat.reason === 'stop') throw new LlmError('The reply was empty', 'EMPTY_RESPONSE')
      yield { type: 'finish', reason: { kind: beat.reason } }
      return
    default:
      yield* appendContent(beat, blocks)
  }
}

function describeModel(provider: string, spec: ModelSpec): LlmResolvedModelInfo {
  const info: LlmResolvedModelInfo = {
    provider,
    id: spec.id,
    name: spec.name ?? spec.id,
    inputModalities: spec.images ? ['text', 'image'] : ['text'],
    context: { contextWindow: spec.contextWindow ?? 128_000 },
  }
  if (!spec.efforts?.length) return info
  const efforts = spec.efforts.map((effort) => ({ id: ReasoningEffortId(effort), name: effort }))
  const defaultEffort = efforts.find((effort) => effort.id === spec.defaultEffort)?.id
  return { ...info, reasoning: { efforts, defaultEffort } }
}

/** Serves a scripted model to `ctx.llm`. */
export class ScriptedAdapter extends LlmAdapter {
  readonly #model: ScriptedModel
  readonly #catalog: Catalog

  constructor(model: ScriptedModel, catalog: Catalog) {
    super()
    this.#model = model
    this.#catalog = catalog
  }

  override async listModels(provider: string): Promise<LlmResolvedModelInfo[]> {
    return (this.#catalog[provider] ?? []).map((spec) => describeModel(provider, spec))
  }

  override async resolveModel(provider: string, model: string): Promise<LlmResolvedModelInfo> {
    const spec = this.#catalog[provider]?.find(({ id }) => id === model)
    if (!spec) throw new LlmError(`Provider "${provider}" has no model "${model}"`, 'UNKNOWN_MODEL')
    return describeModel(provider, spec)
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const signal = options.signal ?? new AbortController().signal
    const blocks: ContentBlock[] = []
    try {
      for await (const beat of this.#model.respond(readRequest(options), signal)) yield* chunksOf(beat, blocks)
    } catch (error) {
      throw signal.aborted ? new LlmError('The caller aborted the request', 'ABORTED') : error
    }
  }
}
