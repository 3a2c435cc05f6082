import type { MetadataExtractor } from '@ai-sdk/openai-compatible'
import type { JSONObject } from '@ai-sdk/provider'
import * as v from 'valibot'

const Detail = v.looseObject({
  type: v.string(),
  index: v.nullish(v.number()),
  text: v.nullish(v.string()),
  signature: v.nullish(v.string()),
})
const Chunk = v.object({ choices: v.array(v.object({ delta: v.object({ reasoning_details: v.array(Detail) }) })) })

/**
 * Collects `reasoning_details`, in which OpenRouter and some other gateways carry the signed thoughts that Claude and
 * Gemini want back in a tool round. The SDK adds what is under `openaiCompatible` to the message when it is resent.
 */
export const reasoningDetails: MetadataExtractor = {
  extractMetadata: async () => undefined,
  createStreamExtractor() {
    const details: v.InferOutput<typeof Detail>[] = []
    return {
      processChunk(chunk) {
        if (!v.is(Chunk, chunk)) return
        for (const detail of chunk.choices[0]?.delta.reasoning_details ?? []) {
          const last = details.at(-1)
          if (detail.type === 'reasoning.text' && last?.type === detail.type && last.index === detail.index) {
            last.text = (last.text ?? '') + (detail.text ?? '')
            last.signature ||= detail.signature
          } else {
            details.push({ ...detail })
          }
        }
      },
      buildMetadata() {
        return details.length > 0 ? { openaiCompatible: { reasoning_details: details as JSONObject[] } } : undefined
      },
    }
  },
}
