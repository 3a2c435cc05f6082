import type {
  LanguageModelV4FinishReason,
  LanguageModelV4StreamPart,
  LanguageModelV4Usage,
  SharedV4ProviderMetadata,
} from '@ai-sdk/provider'
import type { FinishReason, StreamChunk, TokenUsage, ToolCallBlock } from '@deepseek-ai/dsh-llm'
import type { Replay } from './prompt.ts'

/** Compatible servers often pass on the word of the engine behind them. */
const OTHER_WORDS_FOR_STOP = /^(stop|eos|eos_token|end_turn|stop_sequence|tool_use)$/i

type Prose = 'text' | 'reasoning'
type Part<Type> = Extract<LanguageModelV4StreamPart, { type: Type }>
type ProsePart = Part<`${Prose}-${'start' | 'delta' | 'end'}`>

interface Block {
  index: number
  type: Prose | 'tool-call'
  text: string
  metadata: SharedV4ProviderMetadata
}

/** Turns the parts of one SDK stream into the host's chunks. */
export class Reply {
  readonly #blocks: Block[] = []
  readonly #open = new Map<string, Block>()

  get started(): boolean {
    return this.#blocks.length > 0
  }

  *accept(part: LanguageModelV4StreamPart): Iterable<StreamChunk> {
    switch (part.type) {
      case 'text-start':
      case 'text-delta':
      case 'text-end':
        return yield* this.#prose('text', part)
      case 'reasoning-start':
      case 'reasoning-delta':
      case 'reasoning-end':
        return yield* this.#prose('reasoning', part)
      case 'tool-call':
        return yield* this.#toolCall(part)
      case 'finish':
        return yield* this.#finish(part)
    }
  }

  /** Closes what is open, so that the text that did arrive is kept. */
  *end(reason: FinishReason, replayState?: Replay): Iterable<StreamChunk> {
    for (const { index, type, text } of this.#open.values()) {
      yield { type: 'block-end', index, block: { type: type as Prose, text } }
    }
    yield { type: 'finish', reason, ...(replayState && { replayState }) }
  }

  #add(type: Block['type']): Block {
    const block = { index: this.#blocks.length, type, text: '', metadata: {} }
    this.#blocks.push(block)
    return block
  }

  *#prose(type: Prose, part: ProsePart): Iterable<StreamChunk> {
    const key = `${type}:${part.id}`
    let block = this.#open.get(key)
    if (!block) {
      block = this.#add(type)
      this.#open.set(key, block)
      yield { type: 'block-start', index: block.index, blockType: type }
    }
    const { index } = block
    Object.assign(block.metadata, part.providerMetadata)
    if ('delta' in part && part.delta) {
      block.text += part.delta
      yield { type: `${type}-delta`, index, text: part.delta }
    }
    if (part.type.endsWith('-end')) {
      this.#open.delete(key)
      yield { type: 'block-end', index, block: { type, text: block.text } }
    }
  }

  *#toolCall(part: Part<'tool-call'>): Iterable<StreamChunk> {
    const { index, metadata } = this.#add('tool-call')
    Object.assign(metadata, part.providerMetadata)
    const id = part.toolCallId as ToolCallBlock['id']
    const input = part.input || '{}'
    yield { type: 'block-start', index, blockType: 'tool-call' }
    yield { type: 'tool-call-delta', index, id, name: part.toolName, argumentsDelta: input }
    yield { type: 'block-end', index, block: { type: 'tool-call', id, name: part.toolName, arguments: input } }
  }

  *#finish(part: Part<'finish'>): Iterable<StreamChunk> {
    yield { type: 'usage', usage: toUsage(part.usage) }
    const details = part.providerMetadata?.openaiCompatible
    const replay = { response: { openaiCompatible: details }, blocks: this.#blocks.map((block) => block.metadata) }
    // The session log takes plain JSON only, and the SDK leaves undefined fields about.
    yield* this.end(this.#reason(part.finishReason), JSON.parse(JSON.stringify(replay)))
  }

  #reason({ unified, raw }: LanguageModelV4FinishReason): FinishReason {
    const error = (code: string, message: string): FinishReason => ({ kind: 'error', failure: { code, message } })
    if (unified === 'length') return { kind: 'max-tokens' }
    if (unified === 'content-filter') return error('CONTENT_FILTER', `The provider withheld the answer (${raw}).`)
    const isWhole = unified === 'stop' || unified === 'tool-calls' || OTHER_WORDS_FOR_STOP.test(raw ?? '')
    if (!isWhole && !raw) return { kind: 'error', failure: endedEarly(this.started) }
    if (!isWhole) return error('STREAM_CLOSED', `The provider stopped before the answer ended (${raw?.slice(0, 60)}).`)
    if (this.#blocks.some((block) => block.type === 'tool-call')) return { kind: 'tool-calls' }
    if (this.#blocks.some((block) => block.text)) return { kind: 'stop' }
    return error('EMPTY_RESPONSE', 'The model finished without any text.')
  }
}

export function endedEarly(started: boolean) {
  if (started) return { code: 'STREAM_CLOSED', message: 'The stream was cut before the answer ended.' }
  return { code: 'EMPTY_RESPONSE', message: 'The server replied with no model output. Check baseURL and protocol.' }
}

/** The host counts cached input apart from the rest. */
function toUsage({ inputTokens: input, outputTokens: output }: LanguageModelV4Usage): TokenUsage {
  return {
    inputTokens: input.noCache ?? input.total ?? 0,
    outputTokens: output.total ?? 0,
    ...(input.cacheRead ? { cacheReadTokens: input.cacheRead } : {}),
    ...(input.cacheWrite ? { cacheWriteTokens: input.cacheWrite } : {}),
    ...(output.reasoning ? { reasoningTokens: output.reasoning } : {}),
  }
}
