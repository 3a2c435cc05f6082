import { BlockAssembler } from '@deepseek-ai/dsh-llm'
import type { LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm'
import { textOf } from '../../host/messages.ts'
import { failure, type Failure } from '../../outcome/outcome.ts'
import { usageOf, type Usage } from '../../runs/usage.ts'
import { splitThinking, type SplitText } from '../../text/thinking.ts'
import { providerFailure } from './provider-failure.ts'

const SIZE_LIMIT = 1_000_000
/** Parting a reply reads all of it. While a long one streams, that is done only each time it has grown by this share. */
const GROWTH = 1 / 200
const ALWAYS_EXACT = 4000
const TOO_LONG = { en: 'The reply is longer than a million characters.', zh: '回复超过了一百万个字符。' }
const ONLY_THOUGHT = {
  en: 'The model ran out of output tokens before it wrote an answer.',
  zh: '模型还没写出回答，输出 token 就已用完。',
}
const HALF_ANSWERED = {
  en: 'The model ran out of output tokens in the middle of its answer.',
  zh: '模型回答到一半，输出 token 就已用完。',
}

/** A reply as far as it has streamed. Text can still turn out to be thinking, so show these, and add up no deltas. */
export interface ReplySoFar {
  readonly text: string
  readonly reasoning: string
}

/** One model response as it streams in. It can be read at any point, so a call that fails keeps what it had. */
export class Reply implements ReplySoFar {
  readonly #blocks = new BlockAssembler()
  readonly #startsInThinking: boolean
  #split: SplitText | undefined
  #splitAtSize = 0
  #finished = false
  #calledTool = false
  /** Characters streamed so far. */
  size = 0

  constructor({ startsInThinking = false } = {}) {
    this.#startsInThinking = startsInThinking
  }

  push(chunk: StreamChunk): void {
    this.#blocks.push(chunk)
    if (chunk.type === 'finish') this.#finished = true
    if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') this.size += chunk.text.length
    if (chunk.type === 'tool-call-delta') this.size += chunk.argumentsDelta.length
    if (chunk.type === 'block-start' && chunk.blockType === 'tool-call') this.#calledTool = true
    const mayLag = chunk.type.endsWith('-delta') && this.size > ALWAYS_EXACT
    if (!mayLag || this.size > this.#splitAtSize * (1 + GROWTH)) this.catchUp()
  }

  /** Makes `text` and `reasoning` exact, for a stream that broke off. */
  catchUp(): void {
    this.#split = undefined
    this.#splitAtSize = this.size
  }

  /** Never holds thinking. */
  get text(): string {
    return this.#parts.answer
  }

  get reasoning(): string {
    return this.#parts.thinking
  }

  get openedInPrompt(): boolean {
    return this.#parts.openedInPrompt
  }

  get isTooLong(): boolean {
    return this.size > SIZE_LIMIT
  }

  get calledTool(): boolean {
    return this.#calledTool
  }

  get usage(): Usage {
    return usageOf(this.#blocks.usage)
  }

  get providerFailure(): LlmFailure | undefined {
    const { finish } = this.#blocks
    return finish.kind === 'error' ? finish.failure : undefined
  }

  /** Why this is not a whole reply, once the stream has ended. */
  get failure(): Failure | undefined {
    const { finish } = this.#blocks
    if (this.isTooLong) return failure('error', TOO_LONG)
    if (!this.#finished) return failure('cut')
    if (finish.kind === 'aborted') return failure('stopped')
    if (finish.kind === 'error') return providerFailure(finish.failure, this.size > 0)
    if (finish.kind === 'max-tokens') return failure('truncated', this.text === '' ? ONLY_THOUGHT : HALF_ANSWERED)
    return this.text === '' && !this.#calledTool ? failure('empty') : undefined
  }

  get #parts(): SplitText {
    return (this.#split ??= this.#splitBlocks())
  }

  #splitBlocks(): SplitText {
    const blocks = this.#blocks.interruptedBlocks()
    const written = textOf(blocks)
    const split = splitThinking(written)
    const reasoning = blocks.flatMap((block) => (block.type === 'reasoning' ? [block.text] : []))
    if (reasoning.length > 0) {
      return { ...split, thinking: [...reasoning, split.thinking].join('\n').trim(), openedInPrompt: false }
    }
    const isWhole = this.#finished && ['stop', 'tool-calls'].includes(this.#blocks.finish.kind)
    if (!this.#startsInThinking || split.answer !== written) return split
    const closed = splitThinking(written, 'thinking')
    return isWhole || closed.answer !== written ? closed : { ...split, thinking: written, answer: '' }
  }
}
