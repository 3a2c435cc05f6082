import type { IncomingMessage, ServerResponse } from 'node:http'
import * as v from 'valibot'
import { LocalizedError } from '../outcome/localized-error.ts'
import type { Localized } from '../wire.ts'

const BODY_LIMIT_BYTES = 256 * 1024

/** Thrown by a route's handler to refuse a request. */
export class RouteError extends LocalizedError {
  readonly status: number

  constructor(status: number, text: Localized | string) {
    super(text)
    this.status = status
  }
}

export async function readJsonBody(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = []
  let size = 0
  // Not destroyed on return, so that the refusal still reaches the sender.
  for await (const chunk of request.iterator({ destroyOnReturn: false }) as AsyncIterable<Buffer>) {
    size += chunk.length
    if (size > BODY_LIMIT_BYTES) throw new RouteError(413, `The body is larger than ${BODY_LIMIT_BYTES} bytes.`)
    chunks.push(chunk)
  }
  try {
    return size === 0 ? {} : JSON.parse(Buffer.concat(chunks).toString())
  } catch {
    throw new RouteError(400, 'The body is not JSON.')
  }
}

/** The refusal names the key and what it takes, but never the value, which may be a secret. */
export function validated<T>(schema: v.GenericSchema<unknown, T>, input: unknown): T {
  const parsed = v.safeParse(schema, input, { message: (issue) => `expected ${expectation(issue)}` })
  if (parsed.success) return parsed.output
  const [issue] = parsed.issues
  const problem = issue.kind === 'schema' && issue.input === undefined ? 'it is missing' : issue.message
  throw new RouteError(400, `Invalid ${v.getDotPath(issue) ?? 'request'}: ${problem}.`)
}

function expectation({ type, expected, requirement, input }: v.BaseIssue<unknown>): string {
  if (type === 'max_length') return `at most ${requirement} ${Array.isArray(input) ? 'entries' : 'characters'}`
  if (type === 'non_empty') return 'it to be filled in'
  if (type === 'safe_integer') return 'a whole number'
  return expected ?? type
}

export function sendJson(response: ServerResponse, status: number, body: object): void {
  response.writeHead(status, {
    'content-type': 'application/json; charset=utf-8',
    'cache-control': 'no-store',
    'x-content-type-options': 'nosniff',
    ...(status === 413 && { connection: 'close' }),
  })
  response.end(JSON.stringify(body))
}
