import type { LlmFailure } from '@deepseek-ai/dsh-llm'

/**
 * What a server may want otherwise than we guessed, by the field or the API that its error names. Parts that the caller
 * chose (tools, temperature, effort and cap) are not here: core gives those up, on any route.
 */
const NAMED = {
  responses: /\bv1\/responses\b/,
  'completion-cap': /\bmax_completion_tokens\b/,
  'no-stream-options': /\bstream_options\b/,
  /** OpenAI gives these only to organizations that it has verified. */
  'no-summary': /\breasoning[. ]summar/,
  'reasoning-back': /\breasoning_content\b/,
  'no-reasoning-back': /\breasoning_(content|details)\b/,
}

export type Quirk = keyof typeof NAMED

/** The next thing to try after a refusal, if the error names one. */
export function quirkIn({ code, message }: LlmFailure, tried: ReadonlySet<Quirk>): Quirk | undefined {
  if (!['INVALID_REQUEST', 'UNKNOWN_MODEL', 'WRONG_ADDRESS'].includes(code)) return undefined
  return (Object.keys(NAMED) as Quirk[]).find((quirk) => !tried.has(quirk) && NAMED[quirk].test(message))
}
