import type { JSONObject, LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider'
import { apiRoot } from '../address.ts'
import type { Effort, Endpoint } from '../types.ts'
import { isClaude, traitsOf } from './catalogue.ts'
import type { Quirk } from './quirks.ts'
import { reasoningDetails } from './reasoning-details.ts'
import { budgetThinking, chatThinking, geminiThinking, sdkLevel } from './thinking.ts'

/** The Messages protocol requires a cap, and the SDK's guess for a model that it does not know cuts thinking short. */
const MESSAGES_DEFAULT_CAP = 16384
/** Every later Claude takes an effort, and the SDK knows which. */
const CLAUDE_WITH_BUDGET = /claude-3|(opus|sonnet|haiku)-4(?![.-][6-9]\b)/i
const WANTS_COMPLETION_CAP = /^(o\d|gpt-[5-9])/i

export interface Call {
  endpoint: Endpoint
  effort: Effort | undefined
  cap: number | undefined
  quirks: ReadonlySet<Quirk>
  fetch: typeof fetch
}

interface OpenModel {
  model: LanguageModelV4
  options: Pick<LanguageModelV4CallOptions, 'reasoning' | 'providerOptions' | 'maxOutputTokens'>
}

/** Loads one protocol's SDK. */
export function openModel(call: Call): Promise<OpenModel> {
  if (call.endpoint.protocol === 'anthropic') return openMessages(call)
  if (call.endpoint.protocol === 'gemini') return openGemini(call)
  return traitsOf(call.endpoint).needsResponses || call.quirks.has('responses') ? openResponses(call) : openChat(call)
}

/** Address and key are always passed, even when empty, or the SDK would read the environment. */
const connection = ({ endpoint, fetch }: Call) => ({ baseURL: apiRoot(endpoint), apiKey: endpoint.key, fetch })

async function openResponses(call: Call): Promise<OpenModel> {
  const { createOpenAI } = await import('@ai-sdk/openai')
  const { endpoint, effort, cap, quirks } = call
  const reasoningSummary = quirks.has('no-summary') ? null : undefined
  // As with Chat Completions, the provider keeps no copy. Reasoning comes back encrypted, for the next tool round.
  const openai = { store: false, reasoningSummary, forceReasoning: effort && true }
  return {
    model: createOpenAI(connection(call)).responses(endpoint.model),
    options: { reasoning: effort && sdkLevel(effort, 'medium'), maxOutputTokens: cap, providerOptions: { openai } },
  }
}

async function openChat(call: Call): Promise<OpenModel> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible')
  const { endpoint, effort, cap, quirks } = call
  const traits = traitsOf(endpoint)
  const wantsCompletionCap = quirks.has('completion-cap') || WANTS_COMPLETION_CAP.test(endpoint.model)
  const replayed = (turn: JSONObject) => {
    if (quirks.has('no-reasoning-back')) return { ...turn, reasoning_content: undefined, reasoning_details: undefined }
    const isWanted = turn.tool_calls && (traits.wantsReasoningBack || quirks.has('reasoning-back'))
    return isWanted ? { reasoning_content: '', ...turn } : turn
  }
  const provider = createOpenAICompatible({
    ...connection(call),
    name: 'chat',
    includeUsage: !quirks.has('no-stream-options'),
    metadataExtractor: reasoningDetails,
    transformRequestBody: (body) => ({
      ...body,
      messages: (body.messages as JSONObject[]).map(replayed),
      [wantsCompletionCap ? 'max_completion_tokens' : 'max_tokens']: cap,
      ...(effort && chatThinking(traits, effort)),
    }),
  })
  return { model: provider.chatModel(endpoint.model), options: {} }
}

async function openMessages(call: Call): Promise<OpenModel> {
  const { createAnthropic } = await import('@ai-sdk/anthropic')
  const { endpoint, effort, cap } = call
  const { key, authMode, model } = endpoint
  const bearer = key && authMode === 'bearer' ? { apiKey: undefined, authToken: key } : {}
  const isAdaptive = isClaude(model) && !CLAUDE_WITH_BUDGET.test(model)
  const budget = effort && !isAdaptive ? budgetThinking(traitsOf(endpoint), effort, cap) : {}
  return {
    model: createAnthropic({ ...connection(call), ...bearer }).messages(model),
    options: {
      reasoning: effort && isAdaptive ? sdkLevel(effort, 'high') : undefined,
      // Tool streaming adds a field that compatible servers may not know.
      providerOptions: { anthropic: { ...budget.providerOptions?.anthropic, toolStreaming: false } },
      maxOutputTokens: budget.maxOutputTokens ?? cap ?? (isClaude(model) ? undefined : MESSAGES_DEFAULT_CAP),
    },
  }
}

async function openGemini(call: Call): Promise<OpenModel> {
  const { createGoogle } = await import('@ai-sdk/google')
  const { endpoint, effort, cap } = call
  return {
    model: createGoogle(connection(call)).languageModel(endpoint.model),
    options: { ...(effort && geminiThinking(endpoint.model, effort)), maxOutputTokens: cap },
  }
}
