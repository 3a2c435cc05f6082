import { randomUUID } from 'node:crypto'
import {
  LlmAdapter,
  LlmError,
  type GenerateOptions,
  type LlmResolvedModelInfo,
  type ReasoningEffortId,
  type StreamChunk,
} from '@deepseek-ai/dsh-llm'
import type { Served } from './sdk/stream-endpoint.ts'
import type { Endpoint } from './types.ts'

/**
 * Serves every direct endpoint as a model of one host route. It lists no models, which keeps it out of the model picker.
 *
 * The host's pi-ai adapter cannot do this job: a second copy cannot be mounted, it speaks no Gemini at a custom
 * address, and its failures carry no status or Retry-After.
 */
export class DirectAdapter extends LlmAdapter {
  readonly #models = new Map<string, Served>()
  readonly #names = new Map<string, string>()

  /** The model name for exactly these settings. Changed settings get a new name, so work in flight keeps its own. */
  add(endpoint: Endpoint): string {
    const identity = JSON.stringify(endpoint)
    const known = this.#names.get(identity)
    if (known) return known
    const name = `${endpoint.model}#${randomUUID().slice(0, 8)}`
    this.#names.set(identity, name)
    this.#models.set(name, { endpoint, session: randomUUID(), quirks: new Set() })
    return name
  }

  override providerInfo(id: string) {
    return { id, name: 'Advisor endpoints' }
  }

  override async resolveModel(provider: string, model: string): Promise<LlmResolvedModelInfo> {
    const { endpoint } = this.#find(model)
    const { traitsOf } = await import('./sdk/catalogue.ts')
    const efforts = traitsOf(endpoint).efforts.map((id) => ({ id: id as ReasoningEffortId, name: id }))
    const reasoning = efforts.length > 0 && { reasoning: { efforts } }
    return { provider, id: model, name: endpoint.model, inputModalities: ['text'], ...reasoning }
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const { streamEndpoint } = await import('./sdk/stream-endpoint.ts')
    yield* streamEndpoint(this.#find(options.model), options)
  }

  #find(model: string) {
    const found = this.#models.get(model)
    if (!found) throw new LlmError(`The advisor route "${model}" is from before a restart.`, 'UNKNOWN_MODEL')
    return found
  }
}
