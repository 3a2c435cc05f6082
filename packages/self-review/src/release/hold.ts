import type { FinishReason, StreamChunk } from '@dsh-confer/core/host'
import { carriesText, Draft } from './draft.ts'

/** Decides what becomes of one response's text. None of its methods may throw. */
export interface HoldPolicy {
  /** Once this fires, held text comes out at once and no more is held. */
  readonly released: AbortSignal
  /** The draft has grown, or a tool call has started. */
  watch(draft: Draft): void
  /** The response has ended. Gives the text to put in the draft's place, if any. */
  settle(draft: Draft, reason: FinishReason): Promise<string | undefined>
  /** Always the last call. `undelivered` is the text that was still held when the reader left. */
  close(undelivered: string | undefined): void
}

/** Holds back a response's text until `policy` releases or settles it. Every other chunk passes at once. */
export async function* holdText(source: AsyncIterable<StreamChunk>, policy: HoldPolicy): AsyncGenerator<StreamChunk> {
  const draft = new Draft()
  let held: StreamChunk[] = []
  function* flush() {
    yield* held
    // Not before: the host drops whatever it is handed after Stop.
    held = []
  }

  try {
    for await (const chunk of wakingOn(policy.released, source)) {
      if (chunk) draft.push(chunk)
      if (chunk && (carriesText(chunk) || draft.calledTool)) policy.watch(draft)
      const holding = !policy.released.aborted

      if (chunk?.type === 'finish') {
        const corrected = await policy.settle(draft, chunk.reason)
        if (holding && corrected !== undefined) held = withText(held, corrected)
      }
      if (!holding || chunk?.type === 'finish') yield* flush()

      if (chunk && holding && carriesText(chunk)) held.push(chunk)
      else if (chunk) yield chunk
    }
    yield* flush()
  } catch (error) {
    yield* flush()
    throw error
  } finally {
    policy.close(held.length > 0 ? draft.text : undefined)
  }
}

/** The chunks of one text block, saying `text` instead. */
function withText(held: StreamChunk[], text: string): StreamChunk[] {
  const [first] = held
  if (!first || !('index' in first)) return held
  const { index } = first
  return [
    { type: 'text-delta', index, text },
    { type: 'block-end', index, block: { type: 'text', text } },
  ]
}

/** The items of `source`, and one `undefined` if `signal` fires while it is silent. */
async function* wakingOn<T>(signal: AbortSignal, source: AsyncIterable<T>): AsyncGenerator<T | undefined> {
  const iterator = source[Symbol.asyncIterator]()
  const woken = new Promise<'woken'>((resolve) => signal.addEventListener('abort', () => resolve('woken')))
  let announced = signal.aborted
  try {
    for (;;) {
      const next = iterator.next()
      if (!announced && (await Promise.race([next, woken])) === 'woken') {
        announced = true
        yield undefined
      }
      const result = await next
      if (result.done) return
      yield result.value
    }
  } finally {
    await iterator.return?.()
  }
}
