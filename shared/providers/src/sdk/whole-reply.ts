import type { LanguageModelV4GenerateResult, LanguageModelV4StreamPart } from '@ai-sdk/provider'

/** A reply that came in one piece, as the parts that a stream of it would have had. */
export function* partsOf(whole: LanguageModelV4GenerateResult): Iterable<LanguageModelV4StreamPart> {
  const { content, finishReason, usage, providerMetadata } = whole
  // Thinking is sent back before the text, and Chat Completions lists it after.
  const thinkingFirst = content.toSorted((a, b) => Number(b.type === 'reasoning') - Number(a.type === 'reasoning'))
  for (const block of thinkingFirst) {
    if (block.type === 'tool-call') yield block
    if (block.type !== 'text' && block.type !== 'reasoning') continue
    yield { type: `${block.type}-delta`, id: 'whole', delta: block.text, providerMetadata: block.providerMetadata }
    yield { type: `${block.type}-end`, id: 'whole' }
  }
  yield { type: 'finish', finishReason, usage, providerMetadata }
}
