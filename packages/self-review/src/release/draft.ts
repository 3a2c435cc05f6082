import type { StreamChunk } from '@dsh-confer/core/host'

/** The visible text of one model response, as far as it has streamed. */
export class Draft {
  readonly #blocks = new Map<number, string>()
  #calledTool = false

  push(chunk: StreamChunk): void {
    if (chunk.type === 'text-delta') this.#blocks.set(chunk.index, (this.#blocks.get(chunk.index) ?? '') + chunk.text)
    // The host commits the closing block, whatever the deltas said.
    if (chunk.type === 'block-end' && chunk.block.type === 'text') this.#blocks.set(chunk.index, chunk.block.text)
    if (blockTypeOf(chunk) === 'tool-call') this.#calledTool = true
  }

  get text(): string {
    return [...this.#blocks.values()].join('\n')
  }

  get blockCount(): number {
    return this.#blocks.size
  }

  get calledTool(): boolean {
    return this.#calledTool
  }
}

/** A Chinese character says about as much as three letters of English. */
export function lengthInLetters(text: string): number {
  return text.length + 2 * (text.match(/\p{Script=Han}/gu)?.length ?? 0)
}

/** A block's start has no text. Letting it pass keeps the blocks in their order, on which replay state depends. */
export function carriesText(chunk: StreamChunk): boolean {
  return chunk.type !== 'block-start' && blockTypeOf(chunk) === 'text'
}

function blockTypeOf(chunk: StreamChunk): string | undefined {
  switch (chunk.type) {
    case 'block-start':
      return chunk.blockType
    case 'block-end':
      return chunk.block.type
    case 'text-delta':
      return 'text'
    case 'tool-call-delta':
      return 'tool-call'
    default:
      return undefined
  }
}
