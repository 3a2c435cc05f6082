import type { LanguageModelV4StreamPart, LanguageModelV4Usage, SharedV4ProviderMetadata } from '@ai-sdk/provider'
import type { FinishReason, LlmFailure, StreamChunk, TokenUsage, ToolCallBlock } from '@deepseek-ai/dsh-llm'
import * as v from 'valibot'
import type { Replay } from './prompt.ts'

/** Compatible servers often pass on the word of the engine behind them. */
const OTHER_WORDS_FOR_STOP = /^(stop|eos|eos_token|end_turn|stop_sequence|tool_use)$/i

/** Some servers send the usage with every chunk, but only the last has nothing else. */
const UsageAlone = v.object({ choices: v.strictTuple([]), usage: v.object({}) })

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
  readonly #cap: number
  #endsInUsage = false

  constructor(cap = Infinity) {
    this.#cap = cap
  }

  get started(): boolean {
    return this.#blocks.length > 0
  }

  get endedEarly(): LlmFailure {
    return { code: this.started ? 'STREAM_CLOSED' : 'EMPTY_RESPONSE', message: 'no finish reason' }
  }

  *accept(part: LanguageModelV4StreamPart): Iterable<StreamChunk> {
    if (part.type.endsWith('-delta')) this.#endsInUsage = false
    switch (part.type) {
      case 'raw':
        this.#endsInUsage ||= v.is(UsageAlone, part.rawValue)
        return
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
    }
  }

  /** Closes what is open, so that the text that did arrive is kept. */
  *end(reason: FinishReason, replayState?: Replay): Iterable<StreamChunk> {
    for (const { index, type, text } of this.#open.values()) {
      yield { type: 'block-end', index, block: { type: type as Prose, text } }
    }
    yield { type: 'finish', reason, ...(replayState && { replayState }) }
  }

  fail(failure: LlmFailure): Iterable<StreamChunk> {
    return this.end({ kind: 'error', failure })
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

  /** Some servers send no finish reason. `[DONE]`, or the usage at the end, stands in for it. */
  *finish(part: Part<'finish'>, saidDone: boolean): Iterable<StreamChunk> {
    yield { type: 'usage', usage: toUsage(part.usage) }
    const details = part.providerMetadata?.openaiCompatible
    const replay = { response: { openaiCompatible: details }, blocks: this.#blocks.map((block) => block.metadata) }
    // The session log takes plain JSON only, and the SDK leaves undefined fields about.
    yield* this.end(this.#reason(part, saidDone), JSON.parse(JSON.stringify(replay)))
  }

  #reason({ finishReason: { unified, raw }, usage }: Part<'finish'>, saidDone: boolean): FinishReason {
    const error = (code: string): FinishReason => ({ kind: 'error', failure: { code, message: `${raw}`.slice(0, 60) } })
    const isWhole = unified === 'stop' || unified === 'tool-calls' || OTHER_WORDS_FOR_STOP.test(raw ?? '')
    if (unified === 'length' || (!isWhole && (usage.outputTokens.total ?? 0) >= this.#cap))
      return { kind: 'max-tokens' }
    if (unified === 'content-filter') return error('CONTENT_FILTER')
    if (!isWhole && raw) return error('STREAM_CLOSED')
    if (!isWhole && !saidDone && !this.#endsInUsage) return { kind: 'error', failure: this.endedEarly }
    if (this.#blocks.some((block) => block.type === 'tool-call')) return { kind: 'tool-calls' }
    if (this.#blocks.some((block) => block.text)) return { kind: 'stop' }
    return { kind: 'error', failure: { code: 'EMPTY_RESPONSE', message: 'no text' } }
  }
}

/** The host counts cached input apart from the rest. */
function toUsage({ inputTokens: input, outputTokens: output, raw }: LanguageModelV4Usage): TokenUsage {
  // Kimi and DeepSeek have fields of their own for it, which the SDK does not read.
  const unread = input.cacheRead ? 0 : Number(raw?.cached_tokens ?? raw?.prompt_cache_hit_tokens) || 0
  const cacheReadTokens = input.cacheRead || unread
  return {
    inputTokens: Math.max(0, (input.noCache ?? input.total ?? 0) - unread),
    outputTokens: output.total ?? 0,
    ...(cacheReadTokens ? { cacheReadTokens } : {}),
    ...(input.cacheWrite ? { cacheWriteTokens: input.cacheWrite } : {}),
    ...(output.reasoning ? { reasoningTokens: output.reasoning } : {}),
  }
}
