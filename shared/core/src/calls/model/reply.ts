import { BlockAssembler } from '@deepseek-ai/dsh-llm'
import type { LlmFailure, StreamChunk } from '@deepseek-ai/dsh-llm'
import { textOf } from '../../host/messages.ts'
import type { Failure, FailureCause } from '../../outcome/outcome.ts'
import { usageOf, type Usage } from '../../runs/usage.ts'
import { clip, maskSecrets } from '../../text/index.ts'

const MESSAGE_LIMIT = 500
const SIZE_LIMIT = 1_000_000
export const TOO_LONG = `The reply is longer than ${SIZE_LIMIT} characters.`

const CAUSE_BY_CODE: Record<string, FailureCause> = {
  AUTH: 'auth',
  INVALID_CREDENTIAL: 'auth',
  MISSING_CREDENTIAL: 'auth',
  RATE_LIMIT: 'rate-limit',
  EMPTY_RESPONSE: 'empty',
  TIMEOUT: 'timeout',
  NO_ADAPTER: 'unavailable',
  UNKNOWN_MODEL: 'unavailable',
}

/** One model response as it streams in. It can be read at any point, so a call that fails keeps what it had. */
export class Reply {
  readonly #blocks = new BlockAssembler()
  #finished = false
  #calledTool = false
  /** Characters streamed so far. */
  size = 0

  push(chunk: StreamChunk): void {
    this.#blocks.push(chunk)
    if (chunk.type === 'finish') this.#finished = true
    if (chunk.type === 'text-delta' || chunk.type === 'reasoning-delta') this.size += chunk.text.length
    if (chunk.type === 'tool-call-delta') this.size += chunk.argumentsDelta.length
    if (chunk.type === 'block-start' && chunk.blockType === 'tool-call') this.#calledTool = true
  }

  get text(): string {
    return textOf(this.#blocks.interruptedBlocks())
  }

  get reasoning(): string {
    const blocks = this.#blocks.interruptedBlocks()
    return blocks.flatMap((block) => (block.type === 'reasoning' ? [block.text] : [])).join('\n')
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
    if (!this.#finished) return { cause: 'cut', message: 'The reply ended before the model finished.' }
    if (finish.kind === 'aborted') return { cause: 'stopped', message: 'Stopped before it finished.' }
    if (finish.kind === 'error') return this.#describe(finish.failure)
    if (finish.kind === 'max-tokens') {
      const when = this.text === '' ? 'before it wrote an answer' : 'in the middle of its answer'
      return { cause: 'truncated', message: `The model ran out of output tokens ${when}.` }
    }
    if (this.text === '' && !this.#calledTool) return { cause: 'empty', message: 'The model answered with no text.' }
    return undefined
  }

  #describe({ code, message, status }: LlmFailure): Failure {
    const cause = CAUSE_BY_CODE[code] ?? (this.size > 0 ? 'cut' : 'error')
    // Providers echo keys in their errors.
    const detail = clip(maskSecrets(message), MESSAGE_LIMIT)
    return { cause, message: status === undefined ? detail : `HTTP ${status}: ${detail}` }
  }
}
