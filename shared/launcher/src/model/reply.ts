import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { TokenUsage } from '@deepseek-ai/dsh-llm'
import type { SeenToolCall } from './request.ts'

export interface HttpFailure {
  status: number
  message?: string
  retryAfterSeconds?: number
}

export interface Reply {
  /** A string is streamed word by word; an array gives the exact chunks. */
  text?: string | string[]
  reasoning?: string | string[]
  /** String arguments are sent as they are, so they can be broken JSON. */
  toolCalls?: { name: string; arguments?: unknown; id?: string }[]
  /** Defaults to 100 tokens in and 20 out. `null` reports none. */
  usage?: TokenUsage | null
  finish?: 'stop' | 'tool-calls' | 'max-tokens'
  /** Before the first chunk. */
  delayMs?: number
  /** Between chunks. */
  chunkDelayMs?: number
  /** Sends half of the chunks, then waits for this. */
  gate?: Promise<unknown>
  /** Sends its content, if it has any, then stays open until the caller aborts. */
  hang?: boolean
  /** Drops the connection after half of the chunks. */
  cut?: boolean
  /** A successful response with no content. */
  empty?: boolean
  error?: HttpFailure
}

export type Content = { kind: 'text' | 'reasoning'; text: string } | { kind: 'tool-call'; call: SeenToolCall }

/** One step of a reply, which each transport writes in its own format. */
export type Beat =
  | Content
  | { kind: 'finish'; reason: NonNullable<Reply['finish']>; usage: TokenUsage | null }
  | { kind: 'error'; status: number; message: string; retryAfterSeconds?: number }
  | { kind: 'cut' }

export type Finish = Extract<Beat, { kind: 'finish' }>

const DEFAULT_USAGE: TokenUsage = { inputTokens: 100, outputTokens: 20 }

/** Rejects when the signal aborts, however long the promise takes. */
export async function unlessAborted<T>(promise: T | Promise<T>, signal: AbortSignal): Promise<T> {
  signal.throwIfAborted()
  const aborted = Promise.withResolvers<never>()
  const onAbort = () => aborted.reject(signal.reason)
  signal.addEventListener('abort', onAbort)
  try {
    return await Promise.race([promise, aborted.promise])
  } finally {
    signal.removeEventListener('abort', onAbort)
  }
}

function chunksOf(kind: 'text' | 'reasoning', text: string | string[] = []): Content[] {
  const chunks = typeof text === 'string' ? text.split(/(?<=\s)(?=\S)/) : text
  return chunks.filter(Boolean).map((chunk) => ({ kind, text: chunk }))
}

function contentOf(reply: Reply): Content[] {
  if (reply.empty) return []
  const calls = (reply.toolCalls ?? []).map(({ name, id, arguments: args = {} }): Content => {
    const json = typeof args === 'string' ? args : JSON.stringify(args)
    return { kind: 'tool-call', call: { id: id ?? `call_${randomUUID().slice(0, 8)}`, name, arguments: json } }
  })
  return [...chunksOf('reasoning', reply.reasoning), ...chunksOf('text', reply.text), ...calls]
}

export async function* play(reply: Reply, signal: AbortSignal): AsyncGenerator<Beat> {
  async function* paced(chunks: Content[]) {
    for (const chunk of chunks) {
      signal.throwIfAborted()
      yield chunk
      if (reply.chunkDelayMs) await sleep(reply.chunkDelayMs, undefined, { signal })
    }
  }

  if (reply.delayMs) await sleep(reply.delayMs, undefined, { signal })
  if (reply.error) {
    yield { kind: 'error', message: `Scripted HTTP ${reply.error.status}`, ...reply.error }
    return
  }
  const content = contentOf(reply)
  const half = Math.ceil(content.length / 2)
  yield* paced(content.slice(0, half))
  await unlessAborted(reply.gate, signal)
  if (reply.cut) {
    yield { kind: 'cut' }
    return
  }
  yield* paced(content.slice(half))
  if (reply.hang) await unlessAborted(new Promise(() => {}), signal)
  yield {
    kind: 'finish',
    reason: reply.finish ?? (reply.toolCalls?.length ? 'tool-calls' : 'stop'),
    usage: reply.usage === undefined ? DEFAULT_USAGE : reply.usage,
  }
}
