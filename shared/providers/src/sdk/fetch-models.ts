import { APICallError, JSONParseError } from '@ai-sdk/provider'
import {
  createJsonResponseHandler,
  createStatusCodeErrorResponseHandler,
  getFromApi,
  jsonSchema,
} from '@ai-sdk/provider-utils'
import { attributionHeaders } from '@deepseek-ai/dsh-llm'
import { guardedFetch } from '@dsh-confer/core/calls'
import { failed, succeeded, type Outcome } from '@dsh-confer/core/outcome'
import * as v from 'valibot'
import { apiRoot, isPresetOrigin } from '../address.ts'
import type { Target } from '../types.ts'
import { toFailure } from './failure.ts'

const LIST_MIB = 32
const MAX_MODELS = 2000
const MAX_ID_CHARS = 200
const NOT_A_LIST = failed('unreadable', 'The reply is not a list of models. Check baseURL and protocol.')

const DataList = v.object({ data: v.array(v.object({ id: v.string() })) })
const GeminiList = v.object({
  models: v.array(v.object({ name: v.string(), supportedGenerationMethods: v.optional(v.array(v.string())) })),
})

export async function fetchModels(target: Target, key: string, signal: AbortSignal): Promise<Outcome<string[]>> {
  const { url, headers } = listRequest(target, key)
  try {
    const { value } = await getFromApi({
      url,
      headers: { ...attributionHeaders(), ...headers },
      abortSignal: signal,
      fetch: guardedFetch(LIST_MIB),
      successfulResponseHandler: createJsonResponseHandler(jsonSchema<unknown>({})),
      failedResponseHandler: createStatusCodeErrorResponseHandler(),
    })
    const ids = modelIds(value)?.filter((id) => id && id.length <= MAX_ID_CHARS)
    if (!ids) return NOT_A_LIST
    return succeeded([...new Set(ids)].sort().slice(0, MAX_MODELS))
  } catch (error) {
    if (APICallError.isInstance(error) && JSONParseError.isInstance(error.cause)) return NOT_A_LIST
    const { code, status, message } = toFailure(error, key)
    return failed(code === 'AUTH' ? 'auth' : 'error', status ? `HTTP ${status}: ${message}` : message)
  }
}

export function listRequest(target: Target, key: string): { url: string; headers: Record<string, string> } {
  const { preset, address, protocol, authMode } = target
  const bearer: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {}
  if (preset?.modelsPath && isPresetOrigin(preset, address)) {
    return { url: new URL(preset.modelsPath, address).href, headers: bearer }
  }
  const url = `${apiRoot(target)}/models`
  if (protocol === 'openai') return { url, headers: bearer }
  if (protocol === 'gemini') return { url: `${url}?pageSize=1000`, headers: { 'x-goog-api-key': key } }
  const auth = authMode === 'bearer' ? bearer : { 'x-api-key': key }
  return { url: `${url}?limit=1000`, headers: { 'anthropic-version': '2023-06-01', ...auth } }
}

function modelIds(reply: unknown): string[] | undefined {
  if (v.is(DataList, reply)) return reply.data.map(({ id }) => id)
  if (!v.is(GeminiList, reply)) return undefined
  return reply.models
    .filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
    .map(({ name }) => name.replace(/^models\//, ''))
}
