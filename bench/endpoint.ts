import { UsageError, wholeNumber, type readFlags } from './cli.ts'

export const ENDPOINT_FLAGS = { 'base-url': { type: 'string' }, model: { type: 'string' } } as const

/** A model on an OpenAI-compatible server. */
export interface Endpoint {
  baseUrl: string
  model: string
  apiKey: string
}

export function endpointOf(flags: { 'base-url'?: string; model?: string }, usage: string): Endpoint {
  const { 'base-url': baseUrl, model } = flags
  if (!baseUrl || !model) throw new UsageError(`--base-url and --model are both needed.\n\n${usage}`)
  if (!/^https?:$/.test(URL.parse(baseUrl)?.protocol ?? '')) {
    throw new UsageError(`--base-url must be an address such as http://127.0.0.1:8080/v1, not "${baseUrl}".`)
  }
  // Clients insist on a key, even for a server that wants none.
  return { baseUrl, model, apiKey: process.env.CONFER_API_KEY || 'none' }
}

/** For an evaluation that asks the model about each row of a file. */
export const CALL_FLAGS = {
  ...ENDPOINT_FLAGS,
  limit: { type: 'string' },
  concurrency: { type: 'string', default: '1' },
  'max-tokens': { type: 'string', default: '8192' },
  timeout: { type: 'string', default: '300' },
} as const

export const CALL_USAGE = `  --limit <rows>       Only the first rows of FILE
  --concurrency <n>    Calls at once (default 1)
  --max-tokens <n>     For each reply (default 8192)
  --timeout <seconds>  For each call (default 300)

CONFER_API_KEY is the server's key, if it needs one.`

export function callOptionsOf(flags: ReturnType<typeof readFlags<typeof CALL_FLAGS>>['values'], usage: string) {
  return {
    settings: {
      ...endpointOf(flags, usage),
      maxTokens: wholeNumber('max-tokens', flags['max-tokens']),
      timeoutMs: 1000 * wholeNumber('timeout', flags.timeout),
    },
    concurrency: wholeNumber('concurrency', flags.concurrency),
    limit: flags.limit === undefined ? Infinity : wholeNumber('limit', flags.limit),
  }
}
