import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { GenerateOptions } from '@deepseek-ai/dsh-llm'

/**
 * Sends each of a child's calls under an id that names no session. Given a real one, the host attaches that session's
 * raw log: unmasked card data, and for a fork all of the parent's history once more.
 *
 * Call this last: a listener that is added later does not see the child's calls.
 */
export function callWithoutLog(ctx: Context, child: Agent, edit = (request: GenerateOptions) => request): void {
  const sessionId = `confer-${randomUUID()}` as GenerateOptions['sessionId']
  child.ctx.on('llm/stream', (request, next) =>
    request.sessionId === child.id ? ctx.llm.stream({ ...edit(request), sessionId }) : next(),
  )
}
