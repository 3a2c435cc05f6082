import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider'
import { guardedFetch } from '@dsh-confer/core/calls'
import { apiRoot } from '../address.ts'
import type { Endpoint, Thinking } from '../types.ts'
import { reasoningDetails } from './reasoning-details.ts'
import { anthropicThinking, chatThinking, geminiThinking, isClaude, responsesThinking } from './thinking.ts'

/** The Messages protocol requires a cap, and the SDK's guess for a model that it does not know cuts thinking short. */
const MESSAGES_DEFAULT_CAP = 16384
const WANTS_COMPLETION_CAP = /^(o\d|gpt-[5-9])/i
const NEEDS_RESPONSES = /^gpt-(5\.[4-9]|[6-9])/i

/** Streamed JSON takes some hundreds of bytes a token, so this is far above the longest answer. */
const REPLY_MIB = 128
const fetch = guardedFetch(REPLY_MIB)

interface OpenModel {
  model: LanguageModelV4
  defaults: Pick<LanguageModelV4CallOptions, 'reasoning' | 'providerOptions' | 'maxOutputTokens'>
}

/** Loads one protocol's SDK. Address and key are always passed, even when empty, or it would read the environment. */
export function openModel(endpoint: Endpoint, thinking: Thinking | undefined): Promise<OpenModel> {
  if (endpoint.protocol === 'anthropic') return openMessages(endpoint, thinking)
  if (endpoint.protocol === 'gemini') return openGemini(endpoint, thinking)
  if (endpoint.preset?.responses && NEEDS_RESPONSES.test(endpoint.model)) return openResponses(endpoint, thinking)
  return openChat(endpoint, thinking)
}

async function openResponses(endpoint: Endpoint, thinking: Thinking | undefined): Promise<OpenModel> {
  const { createOpenAI } = await import('@ai-sdk/openai')
  const provider = createOpenAI({ baseURL: apiRoot(endpoint), apiKey: endpoint.key, fetch })
  return {
    model: provider.responses(endpoint.model),
    // As with Chat Completions, the provider keeps no copy. Reasoning comes back encrypted, for the next tool round.
    defaults: { ...(thinking && responsesThinking(thinking)), providerOptions: { openai: { store: false } } },
  }
}

async function openChat(endpoint: Endpoint, thinking: Thinking | undefined): Promise<OpenModel> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
  const capField = WANTS_COMPLETION_CAP.test(endpoint.model) ? 'max_completion_tokens' : 'max_tokens'
  const provider = createOpenAICompatible({
    name: 'chat',
    baseURL: apiRoot(endpoint),
    apiKey: endpoint.key,
    fetch,
    includeUsage: true,
    metadataExtractor: reasoningDetails,
    transformRequestBody: ({ max_tokens: cap, ...body }) => ({
      ...body,
      [capField]: cap,
      ...(thinking && chatThinking(endpoint, thinking)),
    }),
  })
  return { model: provider.chatModel(endpoint.model), defaults: {} }
}

async function openMessages(endpoint: Endpoint, thinking: Thinking | undefined): Promise<OpenModel> {
  const { createAnthropic } = await import('@ai-sdk/anthropic')
  const { key, authMode, model } = endpoint
  const auth = key && authMode === 'bearer' ? { authToken: key } : { apiKey: key }
  const provider = createAnthropic({ baseURL: apiRoot(endpoint), fetch, ...auth })
  const { reasoning, providerOptions } = thinking ? anthropicThinking(endpoint, thinking) : {}
  return {
    model: provider.messages(model),
    defaults: {
      reasoning,
      // Tool streaming adds a field that compatible servers may not know.
      providerOptions: { anthropic: { ...providerOptions?.anthropic, toolStreaming: false } },
      maxOutputTokens: isClaude(model) ? undefined : MESSAGES_DEFAULT_CAP,
    },
  }
}

async function openGemini(endpoint: Endpoint, thinking: Thinking | undefined): Promise<OpenModel> {
  const { createGoogle } = await import('@ai-sdk/google')
  const provider = createGoogle({ baseURL: apiRoot(endpoint), apiKey: endpoint.key, fetch })
  return { model: provider.languageModel(endpoint.model), defaults: thinking ? geminiThinking(endpoint, thinking) : {} }
}
