import { randomUUID } from 'node:crypto'
import type { StreamChunk, ToolCallBlock } from '@dsh-confer/core/host'
import { splitThinking } from '@dsh-confer/core/text'
import { splitToolMarkup, type WrittenCall } from '../discussion/tool-markup.ts'

const CALL_LIMIT = 8

/** Turns calls that a model wrote as text into real ones, which then pass the same guards as any other. */
export async function* recoverCalls(
  chunks: AsyncIterable<StreamChunk>,
  allowed: readonly string[],
): AsyncGenerator<StreamChunk> {
  const written: WrittenCall[] = []
  let nextIndex = 0
  for await (const chunk of chunks) {
    if ('index' in chunk) nextIndex = Math.max(nextIndex, chunk.index + 1)

    if (chunk.type === 'block-end' && chunk.block.type === 'text') {
      const { text, calls } = splitToolMarkup(splitThinking(chunk.block.text).answer)
      const usable = calls.filter(({ name }) => allowed.includes(name))
      written.push(...usable)
      yield usable.length > 0 ? { ...chunk, block: { ...chunk.block, text } } : chunk
    } else if (chunk.type === 'finish' && chunk.reason.kind === 'stop' && written.length > 0) {
      for (const call of written.slice(0, CALL_LIMIT)) yield* chunksOf(call, nextIndex++)
      // Without the provider's replay state, which describes the blocks as they were.
      yield { type: 'finish', reason: { kind: 'tool-calls' } }
    } else {
      yield chunk
    }
  }
}

function chunksOf(call: WrittenCall, index: number): StreamChunk[] {
  const id = `call_${randomUUID().replaceAll('-', '')}` as ToolCallBlock['id']
  const block: ToolCallBlock = { type: 'tool-call', id, name: call.name, arguments: JSON.stringify(call.arguments) }
  return [
    { type: 'block-start', index, blockType: 'tool-call' },
    { type: 'block-end', index, block },
  ]
}
