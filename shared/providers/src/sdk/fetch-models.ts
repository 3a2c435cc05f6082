import { APICallError, JSONParseError } from '@ai-sdk/provider'
import {
  createJsonResponseHandler,
  createStatusCodeErrorResponseHandler,
  getFromApi,
  jsonSchema,
} from '@ai-sdk/provider-utils'
import { attributionHeaders } from '@deepseek-ai/dsh-llm'
import { guardedFetch, providerFailure } from '@dsh-confer/core/calls'
import { succeeded, type Outcome } from '@dsh-confer/core/outcome'
import * as v from 'valibot'
import { apiRoot, isPresetOrigin } from '../address.ts'
import type { Target } from '../types.ts'
import { serverFailure, toFailure } from './failure.ts'

const LIST_MIB = 32
const MAX_MODELS = 2000
const MAX_ID_CHARS = 200
const NEXT_PAGE = { openai: 'after', anthropic: 'after_id', gemini: 'pageToken' }

const Models = v.array(v.object({ id: v.string() }))
const DataList = v.object({ data: Models, has_more: v.nullish(v.boolean()) })
const GeminiList = v.object({
  models: v.array(v.object({ name: v.string(), supportedGenerationMethods: v.optional(v.array(v.string())) })),
  nextPageToken: v.nullish(v.string()),
})

export async function fetchModels(target: Target, key: string, signal: AbortSignal): Promise<Outcome<string[]>> {
  const { url, headers, nextPage } = listRequest(target, key)
  const server = { ...target, key }
  const ids = new Set<string>()
  const cursors = new Set<string>()
  try {
    while (ids.size < MAX_MODELS) {
      const { value } = await getFromApi({
        url: url.href,
        headers: { ...attributionHeaders(), ...headers },
        abortSignal: signal,
        fetch: guardedFetch(LIST_MIB),
        successfulResponseHandler: createJsonResponseHandler(jsonSchema<unknown>({})),
        failedResponseHandler: createStatusCodeErrorResponseHandler(),
      })
      const page = readPage(value)
      if (!page) return { ok: false, failure: providerFailure(serverFailure({ status: 200, body: value }, server)) }
      for (const id of page.ids) if (id && id.length <= MAX_ID_CHARS) ids.add(id)
      // A server that ignores the cursor gives the same page again.
      if (!page.next || cursors.has(page.next)) break
      cursors.add(page.next)
      url.searchParams.set(nextPage, page.next)
    }
    return succeeded([...ids].sort().slice(0, MAX_MODELS))
  } catch (error) {
    const isWebPage = APICallError.isInstance(error) && JSONParseError.isInstance(error.cause)
    const failure = isWebPage ? { code: 'WRONG_ADDRESS', message: '' } : toFailure(error, server)
    return { ok: false, failure: providerFailure(failure) }
  }
}

export function listRequest(target: Target, key: string) {
  const { preset, address, protocol, authMode } = target
  const bearer: Record<string, string> = key ? { authorization: `Bearer ${key}` } : {}
  if (preset?.modelsPath && isPresetOrigin(preset, address)) {
    return { url: new URL(preset.modelsPath, address), headers: bearer, nextPage: NEXT_PAGE.openai }
  }
  const at = (query: string) => ({ url: new URL(`${apiRoot(target)}/models${query}`), nextPage: NEXT_PAGE[protocol] })
  if (protocol === 'openai') return { ...at(''), headers: bearer }
  if (protocol === 'gemini') return { ...at('?pageSize=1000'), headers: { 'x-goog-api-key': key } }
  const auth = authMode === 'bearer' ? bearer : { 'x-api-key': key }
  return { ...at('?limit=1000'), headers: { 'anthropic-version': '2023-06-01', ...auth } }
}

function readPage(reply: unknown): { ids: string[]; next?: string | null } | undefined {
  if (v.is(Models, reply)) return { ids: reply.map(({ id }) => id) }
  if (v.is(DataList, reply)) return { ...readPage(reply.data)!, next: reply.has_more ? reply.data.at(-1)?.id : null }
  if (!v.is(GeminiList, reply)) return undefined
  const chat = reply.models.filter((model) => model.supportedGenerationMethods?.includes('generateContent') ?? true)
  return { ids: chat.map(({ name }) => name.replace(/^models\//, '')), next: reply.nextPageToken }
}
