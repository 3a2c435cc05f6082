import type { SessionEvent } from '@deepseek-ai/dsh-session'

/** Sends one call as it is given. */
export type Post = <T>(method: string, payload: object, rpcId?: string) => Promise<T>

/** How one host line spells the Web app's calls. */
export interface Dialect {
  /** `method` is spelled as on DSH 0.2, such as `session/cancel`. */
  call<T>(post: Post, method: string, request: object): Promise<T>
  prompt(post: Post, promptId: string, request: object): Promise<unknown>
  history(post: Post, sessionId: string, parentSessionId?: string): Promise<SessionEvent[]>
  commandArguments: object
}

const WHOLE_HISTORY = 100_000

export const DSH_0_1: Dialect = {
  call: (post, method, request) =>
    method.startsWith('commands/') ? post(method, { args: request }) : post(method.replace('/', '.'), request),
  prompt: (post, promptId, request) => post('session.prompt', request, promptId),
  async history(post, sessionId) {
    const payload = { sessionId, maxMessages: WHOLE_HISTORY }
    const { events } = await post<{ events: { event: SessionEvent }[] }>('session.history', payload)
    return events.map(({ event }) => event)
  },
  commandArguments: { images: [] },
}

/** Arguments go by the names of the server method's parameters. */
function namedArguments(method: string, request: object): object {
  if (/^(settings|commands|credentials)\//.test(method)) return request
  return { [method === 'session/list' ? '_request' : 'request']: request }
}

export const DSH_0_2: Dialect = {
  call: (post, method, request) => post(method, { args: namedArguments(method, request) }),
  prompt: (post, requestId, request) => DSH_0_2.call(post, 'session/prompt', { ...request, requestId }),
  async history(post, sessionId, parentSessionId) {
    const { asOfSeq } = await DSH_0_2.call<{ asOfSeq: number }>(post, 'session/projections', { sessionId })
    const address = parentSessionId
      ? { kind: 'subagent', parentSessionId, childSessionId: sessionId, mode: 'unknown' }
      : { kind: 'session', sessionId }
    const request = { address, throughSeq: asOfSeq, maxMessages: WHOLE_HISTORY }
    const { records } = await DSH_0_2.call<{ records: { event: SessionEvent }[] }>(post, 'session/page', request)
    return records.map(({ event }) => event)
  },
  commandArguments: { submittedAttachments: [] },
}
