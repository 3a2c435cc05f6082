import type { GenerateOptions } from '@deepseek-ai/dsh-llm'

/** Counted in bytes, this is a little high for English, code and Chinese alike. */
const BYTES_PER_TOKEN = 3
/** A limit can be far above any real reply. */
const LIKELY_OUTPUT = 8192

/** A guess at a request's tokens, in and out, to reserve under the caps. */
export function likelyCost({ system, messages, tools, maxTokens = LIKELY_OUTPUT }: GenerateOptions): number {
  const bytes = Buffer.byteLength(JSON.stringify([system, tools, messages.map(({ content }) => content)]))
  return Math.ceil(bytes / BYTES_PER_TOKEN) + Math.min(maxTokens, LIKELY_OUTPUT)
}
